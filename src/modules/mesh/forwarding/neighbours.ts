import type { Mesh } from '../mesh.ts'
import type { Peer } from '../peers/peer-table.ts'
import type { Delegate, Delegated } from '../../../assistant/delegate.ts'
import type { Envelope, Reply, Status } from '../../../base/protocol/envelope.ts'
import type { Manifest, Vocabulary } from '../../../base/protocol/manifest.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Language } from '../../../base/language.ts'
import type { Answer } from '../../../assistant/skills/skill.ts'
import type { ToolContext } from '../../../assistant/tools/tool.ts'
import { fitOf, type Wanted } from './matcher.ts'
import { MESH_PHRASES } from './phrases.ts'
import { isSilence, type Messenger, pathOf } from './messenger.ts'
import { type Candidate, type Decision, isSpecific, route } from './router.ts'

/** Hands a request that no local skill understood to the peer that can answer it. */
export class Neighbours implements Delegate {
  readonly messenger: Messenger
  readonly #mesh: Mesh

  constructor(mesh: Mesh, messenger: Messenger) {
    this.#mesh = mesh
    this.messenger = messenger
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

  /** The peers that could do as well as the agent with this manifest. None can for a command. */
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
    const names = peers.map(({ id }) => this.nameOf(id)).join(', ')
    const agents = peers.map(({ id }) => id)
    const phrases = MESH_PHRASES[language]
    const ending = (final: boolean, status: Status, line: string, code?: string): Delegated => ({
      final,
      answer: { status, lines: [line], data: { code, agents } },
    })
    if (outcome === 'ambiguous') return ending(true, 'ambiguous', phrases.whichAgent(names))
    if (peers.every(({ cloned, acts }) => cloned && acts))
      return ending(true, 'refused', phrases.cloned(names), 'CLONED')
    return ending(false, 'error', phrases.unreachable(names), 'UNREACHABLE')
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

  /** What to say when a peer gave no reply. It is final if the peer may have acted. */
  failure(id: string, acts: boolean, error: unknown, language: Language): { answer: Answer; final: boolean } {
    if (!(error instanceof HerculesError)) throw error
    const [name, phrases] = [this.nameOf(id), MESH_PHRASES[language]]
    const data = (code: string): object => ({ code, agents: [id] })
    if (error.code === 'NO_REPLY' && acts) {
      return {
        final: true,
        answer: { status: 'timeout', lines: [phrases.outcomeUnknown(name)], data: data('OUTCOME_UNKNOWN') },
      }
    }
    if (isSilence(error)) {
      const status = error.code === 'NO_REPLY' ? 'timeout' : 'error'
      return {
        final: false,
        answer: { status, lines: [phrases.unreachable(name)], data: data('UNREACHABLE') },
      }
    }
    return {
      final: false,
      answer: { status: 'refused', lines: [phrases.turnedAway(name, error.message)], data: data(error.code) },
    }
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
      const errand = {
        ...wanted,
        topic,
        acts,
        mayUseModel: wanted.mayUseModel && match !== 'devices',
        replaceable: candidate !== peers.at(-1),
      }
      try {
        const answered = await this.messenger.send(id, errand, context)
        const reply = lookalikes ? signed(answered, this.nameOf(id)) : answered
        const failed = reply.status === 'error' || reply.status === 'timeout'
        if (reply.status !== 'unhandled' && (acts || !failed)) return this.#replyOf(id, reply, language)
        if (failed) fallback ??= this.#replyOf(id, reply, language)
      } catch (error) {
        const failure = this.failure(id, acts, error, language)
        if (failure.final) return failure
        // A gateway that is down says nothing about the sentence. One that took it may have understood it.
        if (isSpecific(candidate) || failure.answer.status === 'timeout') fallback ??= failure
      }
    }
    return fallback
  }

  /** A yes goes to the peer whose question it answers, and to no other. */
  #replyOf(id: string, reply: Reply, language: Language): Delegated {
    const text = language === 'ru' ? 'да' : 'yes'
    const errand = { text, intent: 'ask', topic: 'yes', acts: true, mayUseModel: false }
    const sayYes = (context: ToolContext): Promise<Delegated> =>
      this.messenger.send(id, errand, context).then(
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
    const facts = {
      id,
      trusted,
      online,
      cloned,
      load,
      group: manifest?.group,
      consented: this.#consented(peer),
    }
    return Object.assign(facts, fit, form)
  }
}

/** Without such permissions, whatever the words say, a request is safe to repeat and to send elsewhere. */
export function mayChangeAnything({ caller }: ToolContext): boolean {
  return caller.can('switch') || caller.can('remember')
}

function signed(reply: Reply, name: string): Reply {
  return { ...reply, result: { ...reply.result, text: `${name}: ${reply.result.text}` } }
}
