import type { Mesh } from '../mesh.ts'
import type { Peer } from '../peers/peer-table.ts'
import type { Delegate, Delegated, Unanswered } from '../../../assistant/delegate.ts'
import type { Envelope, Reply, Status } from '../../../base/protocol/envelope.ts'
import type { Manifest, Vocabulary } from '../../../base/protocol/manifest.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Language } from '../../../base/language.ts'
import type { ToolContext } from '../../../assistant/tools/tool.ts'
import { fitOf, type Wanted } from './matcher.ts'
import { type Message, word } from '../../../base/messages.ts'
import { texts } from '../texts.ts'
import { isSilence } from '../../../base/protocol/delivery.ts'
import { type PeerClient, pathOf } from './peer-client.ts'
import { type Candidate, type Decision, isSpecific, route } from './router.ts'

/** Hands a request that no local skill understood to the peer that can answer it. */
export class Forwarder implements Delegate {
  readonly client: PeerClient
  readonly #mesh: Mesh

  constructor(mesh: Mesh, client: PeerClient) {
    this.#mesh = mesh
    this.client = client
  }

  /** The agents that the owner's consent and trust allow this request to go to. */
  askable(via: readonly string[]): Peer[] {
    return this.#agents().filter(peer => peer.trusted && this.#consented(peer) && !via.includes(peer.id))
  }

  decide(wanted: Wanted, via: readonly string[]): Decision {
    return route(
      this.#agents().map(peer => this.#candidateOf(peer, wanted)),
      via,
    )
  }

  outputs(): Vocabulary['outputs'] {
    return this.askable([]).flatMap(peer => peer.manifest?.vocabulary?.outputs ?? [])
  }

  /** Lists the peers that could answer in place of the agent with this manifest. A command has none. */
  standInsFor({ payload, intent, origin }: Envelope, manifest: Manifest): Peer[] {
    if (fitOf(manifest, { text: payload.message, intent, mayUseModel: false }).acts) return []
    return this.askable(origin?.via ?? []).filter(peer => peer.online)
  }

  async ask(
    context: ToolContext,
    { language, lacksModel }: { language: Language; lacksModel: boolean },
  ): Promise<Delegated | undefined> {
    const mayUseModel = lacksModel && this.mayBorrowModel(context)
    const wanted = { text: context.reason, intent: context.only ?? 'ask', mayUseModel }
    const decision = this.decide(wanted, pathOf(context))
    const { outcome, peers } = decision
    if (outcome === 'forward') return this.#askInTurn(decision, wanted, language, context)
    if (outcome === 'nobody') return undefined
    const ids = peers.map(({ id }) => id)
    const name = ids.map(id => this.nameOf(id)).join(', ')
    const ending = endingFor(ids, language)
    if (outcome === 'ambiguous') return ending(true, 'ambiguous', texts.whichAgent({ name }))
    if (peers.every(({ cloned, acts }) => cloned && acts))
      return ending(true, 'refused', texts.cloned({ name }), 'CLONED')
    return ending(false, 'error', texts.unreachable({ name }), 'UNREACHABLE')
  }

  /** A caller whose own budget is spent cannot get round it with a peer's model. */
  mayBorrowModel({ caller, request }: ToolContext): boolean {
    return (
      this.#mesh.config.borrowModels && !request.origin?.noModel && this.#mesh.access.meter.hasTokens(caller)
    )
  }

  nameOf(id: string): string {
    const name = this.#mesh.table.trusted(id)?.manifest?.displayName
    return name ? `${name} (${id})` : id
  }

  /** Words the answer for a peer that gave no reply. If it may have acted, no other peer is tried. */
  failure(id: string, acts: boolean, error: unknown, language: Language): Unanswered {
    if (!(error instanceof HerculesError)) throw error
    const name = this.nameOf(id)
    const ending = endingFor([id], language)
    if (error.code === 'NO_REPLY' && acts)
      return ending(true, 'timeout', texts.outcomeUnknown({ name }), 'OUTCOME_UNKNOWN')
    if (!isSilence(error))
      return ending(false, 'refused', texts.turnedAway({ name, why: error.text }), error.code)
    const status = error.code === 'NO_REPLY' ? 'timeout' : 'error'
    return ending(false, status, texts.unreachable({ name }), 'UNREACHABLE')
  }

  async #askInTurn(
    { peers, lookalikes }: Decision,
    wanted: Wanted,
    language: Language,
    context: ToolContext,
  ): Promise<Delegated | undefined> {
    let fallback: Delegated | undefined
    for (const candidate of peers) {
      const { id, match } = candidate
      const acts = candidate.acts && mayChangeAnything(context)
      const topic = this.#topicOf(id, wanted)
      const outgoing = {
        ...wanted,
        topic,
        acts,
        mayUseModel: wanted.mayUseModel && match !== 'devices',
        replaceable: candidate !== peers.at(-1),
      }
      try {
        const answered = await this.client.send(id, outgoing, context)
        const reply = lookalikes ? signed(answered, this.nameOf(id)) : answered
        const failed = reply.status === 'error' || reply.status === 'timeout'
        if (reply.status !== 'unhandled' && (acts || !failed)) return this.#replyOf(id, reply, language)
        if (failed) fallback ??= this.#replyOf(id, reply, language)
      } catch (error) {
        const failure = this.failure(id, acts, error, language)
        if (failure.final) return failure
        // A failure is reported only if the peer was the one meant, or timed out and may have understood.
        if (isSpecific(candidate) || failure.answer.status === 'timeout') fallback ??= failure
      }
    }
    return fallback
  }

  /** A yes goes to the peer whose question it answers, and to no other. */
  #replyOf(id: string, reply: Reply, language: Language): Delegated {
    const text = word(texts.yes, language)
    const outgoing = { text, intent: 'ask', topic: 'yes', acts: true, mayUseModel: false }
    const sayYes = (context: ToolContext): Promise<Delegated> =>
      this.client.send(id, outgoing, context).then(
        next => this.#replyOf(id, next, language),
        (error: unknown) => this.failure(id, true, error, language),
      )
    return { reply, sayYes }
  }

  #agents(): Peer[] {
    return this.#mesh.table.list().filter(peer => peer.role === 'agent')
  }

  #consented({ id }: Peer): boolean {
    const { ask } = this.#mesh.config
    return ask.includes('all') || ask.includes(id)
  }

  #topicOf(id: string, wanted: Wanted): string {
    const manifest = this.#mesh.table.trusted(id)?.manifest
    return manifest ? fitOf(manifest, wanted).topic : wanted.intent
  }

  #candidateOf(peer: Peer, wanted: Wanted): Candidate {
    const { id, trusted, online, cloned, manifest, links } = peer
    // A stranger's manifest is never even parsed for a match.
    const fit =
      trusted && manifest
        ? fitOf(manifest, wanted)
        : { match: undefined, acts: true, cost: 0, likeness: id, topic: '' }
    const load = links[0]?.load ?? 0
    const form = this.#mesh.record.formOf(id, fit.topic)
    const consented = this.#consented(peer)
    return { id, trusted, online, cloned, load, group: manifest?.group, consented, ...fit, ...form }
  }
}

/** A request with neither permission is safe to repeat and to send elsewhere, whatever it says. */
export function mayChangeAnything({ caller }: ToolContext): boolean {
  return caller.can('switch') || caller.can('remember')
}

function endingFor(agents: readonly string[], language: Language) {
  return (final: boolean, status: Status, line: Message, code?: string): Unanswered => ({
    final,
    answer: { status, lines: [word(line, language)], data: { code, agents } },
  })
}

function signed(reply: Reply, name: string): Reply {
  return { ...reply, result: { ...reply.result, text: `${name}: ${reply.result.text}` } }
}
