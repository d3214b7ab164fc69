import type { AuditLog } from '../../../access/audit-log.ts'
import { callerIdOf } from '../../../access/identity/card.ts'
import type { Mesh } from '../mesh.ts'
import { doubled } from '../../../base/backoff.ts'
import type { Link } from '../peers/link.ts'
import { isSilence, noReply, notDelivered } from '../../../base/protocol/delivery.ts'
import type { Envelope, Reply } from '../../../base/protocol/envelope.ts'
import { DEFAULT_TIMEOUT_MS } from '../../../base/protocol/limits.ts'
import { type Clock, sleep, withTimeout } from '../../../base/clock.ts'
import { digestOf } from '../../../base/digest.ts'
import { codeOf, HerculesError, messageOf, throwIfCancelled } from '../../../base/errors.ts'
import type { Effects, ToolContext } from '../../../assistant/tools/tool.ts'

const ATTEMPTS = 3
const FIRST_ATTEMPT_MS = 2000
/** A request on a new connection takes three round trips, and one is to spare. */
const ROUND_TRIPS = 4
const PAUSE_MS = 100
/** This much time is left for the reply to travel back. */
const RETURN_MS = 100
/** Requests for these topics and skills are private when stored, so they are private when forwarded too. */
const PRIVATE = ['remember', 'recall', 'forget']

export interface Outgoing {
  readonly text: string
  readonly intent: string
  /** What the peer's success is counted under. */
  readonly topic: string
  readonly acts: boolean
  readonly mayUseModel: boolean
  /** Whether another peer could answer instead, in which case a failure is not retried. */
  readonly replaceable?: boolean
}

/** Takes one sentence to one peer. The peer remembers request ids, so trying again can never act twice. */
export class PeerClient {
  readonly #mesh: Mesh
  readonly #audit: AuditLog
  readonly #clock: Clock
  /** For each request under way, the commands that it has sent to each peer, without immediate repeats. */
  readonly #commands = new WeakMap<Effects, Map<string, string[]>>()

  constructor({ mesh, audit, clock }: { mesh: Mesh; audit: AuditLog; clock: Clock }) {
    this.#mesh = mesh
    this.#audit = audit
    this.#clock = clock
  }

  /** Fails with NOT_DELIVERED only if no attempt can have arrived. */
  async send(peerId: string, outgoing: Outgoing, context: ToolContext): Promise<Reply> {
    const { record } = this.#mesh
    const { meter } = this.#mesh.access
    const startedAt = this.#clock.monotonic()
    throwIfCancelled(context.request.cancelled)
    context.effects.forwards++
    if (outgoing.acts) context.effects.beforeWrite()
    try {
      const reply = await this.#tryUntilDeadline(peerId, outgoing, context)
      const useful = !['unhandled', 'timeout', 'error'].includes(reply.status)
      record.answered(peerId, outgoing.topic, useful, this.#clock.monotonic() - startedAt)
      if (reply.mode === 'direct') meter.spend(context.caller, tokensIn(reply))
      this.#log(peerId, outgoing, { ...reply, text: reply.result.text }, context)
      return reply
    } catch (error) {
      // A refusal is an answer, and one caller's haste must not open the breaker for everybody.
      if (!isSilence(error))
        record.answered(peerId, outgoing.topic, false, this.#clock.monotonic() - startedAt)
      else if (context.request.deadline - startedAt > FIRST_ATTEMPT_MS && !context.request.cancelled?.aborted)
        record.silent(peerId, outgoing.topic)
      this.#log(peerId, outgoing, { status: codeOf(error) ?? 'error', text: messageOf(error) }, context)
      throw error
    }
  }

  async #tryUntilDeadline(peerId: string, outgoing: Outgoing, context: ToolContext): Promise<Reply> {
    const requestId = this.#requestIdOf(peerId, outgoing, context)
    const { deadline, untimed, cancelled } = context.request
    const until = untimed ? Math.min(deadline, this.#clock.monotonic() + DEFAULT_TIMEOUT_MS) : deadline
    let failure = notDelivered('It is offline, or there was no time left to ask it.')
    /** The first link on which the request may have arrived. */
    let reached: Link | undefined
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const left = Math.floor(until - this.#clock.monotonic())
      const links = this.#linksTo(peerId, outgoing.acts ? reached : undefined)
      const link = links[attempt % links.length]
      if (!link || left < 1 || cancelled?.aborted) break
      try {
        const waitsForModel = untimed && outgoing.mayUseModel
        const envelope = {
          requestId,
          ...this.#contentOf(outgoing, context, waitsForModel ? undefined : left),
        }
        const reply = waitsForModel
          ? this.#awaitModel(link, envelope, context)
          : this.#sendWithin(patience(outgoing, link, attempt, left), link, envelope, context)
        return answering(envelope, await reply)
      } catch (error) {
        if (!(error instanceof HerculesError)) throw error
        failure = error
        if (error.code === 'NO_REPLY') reached ??= link
        const othersMayTry = outgoing.replaceable && !(outgoing.acts && reached)
        if (!isSilence(error) || othersMayTry || attempt === ATTEMPTS - 1) break
        await sleep(this.#clock, Math.min(PAUSE_MS, left / 10))
      }
    }
    throw reached ? noReply(failure.message) : failure
  }

  #sendWithin(ms: number, link: Link, envelope: Envelope, { request }: ToolContext): Promise<Reply> {
    const others = request.cancelled ? [request.cancelled] : []
    return withTimeout(this.#clock, ms, signal => link.send(envelope, signal), others)
  }

  /**
   * Waits for a peer's model, for as long as the peer's profile allows it. The request is resent while
   * the peer is online. Each copy joins the one under way there, so a lost connection costs little time.
   */
  async #awaitModel(link: Link, envelope: Envelope, context: ToolContext): Promise<Reply> {
    const { deadline, cancelled } = context.request
    for (let sent = false; ; sent = true) {
      const roundEnds = this.#clock.monotonic() + DEFAULT_TIMEOUT_MS
      try {
        return await this.#sendWithin(DEFAULT_TIMEOUT_MS, link, envelope, context)
      } catch (error) {
        const now = this.#clock.monotonic()
        const waitedOut = codeOf(error) === 'NO_REPLY' && now >= roundEnds
        if (waitedOut && link.online && now < deadline && !cancelled?.aborted) continue
        // An earlier copy may be running, so once one was sent any failure counts as NO_REPLY.
        throw sent ? noReply(messageOf(error)) : error
      }
    }
  }

  /**
   * Lists the links to a peer, best first; a retry takes the next. A command that may have arrived goes only
   * to the machine that `reached` leads to, since a clone of that machine would not know the request id.
   */
  #linksTo(peerId: string, reached: Link | undefined): Link[] {
    const { prefer } = this.#mesh.config
    const all = this.#mesh.table.trusted(peerId)?.links ?? []
    const sameMachine = (link: Link): boolean => !reached || link.card?.instance === reached.card?.instance
    const demerit = ({ misses = 0, transport }: Link): number =>
      2 * Math.sign(misses) + Number(transport !== prefer)
    return all
      .filter(link => link.online && link.card?.id === peerId && sameMachine(link))
      .sort((a, b) => demerit(a) - demerit(b))
  }

  /** A planner's immediate repeat of a command is a retry and keeps its id. "On, off, on" gets three ids. */
  #requestIdOf(peerId: string, { text, acts }: Outgoing, { caller, request, effects }: ToolContext): string {
    if (!acts) return digestOf(caller.id, request.id, 'question', text)
    const byPeer = this.#commands.get(effects) ?? new Map<string, string[]>()
    const before = byPeer.get(peerId) ?? []
    const commands = before.at(-1) === text ? before : [...before, text]
    this.#commands.set(effects, byPeer.set(peerId, commands))
    return digestOf(caller.id, request.id, 'command', ...commands)
  }

  #contentOf(
    { text, intent, mayUseModel }: Outgoing,
    context: ToolContext,
    left?: number,
  ): Omit<Envelope, 'requestId'> {
    const { caller, traceId, byModel, doubtful, request, effects } = context
    const { id } = this.#mesh.access.credentials
    return {
      sender: id,
      intent,
      payload: { message: text, context: { conversation: digestOf(request.conversation) } },
      timeoutMs: left && Math.max(1, Math.round(left - Math.min(RETURN_MS, left / 5))),
      traceId,
      origin: {
        caller: request.origin?.caller ?? caller.id,
        byModel,
        doubtful: doubtful || effects.sawOutsideText || undefined,
        noModel: !mayUseModel || undefined,
        via: [...pathOf(context), id],
        rights: caller.toRights(),
      },
    }
  }

  #log(
    peerId: string,
    outgoing: Outgoing,
    { status, text, skill }: { status: string; text: string; skill?: string | undefined },
    { traceId, caller, effects }: ToolContext,
  ): void {
    const isPrivate = PRIVATE.includes(outgoing.topic) || PRIVATE.includes(skill ?? '')
    if (isPrivate) effects.privateUses++
    const words = isPrivate
      ? { request: '(private)', reply: '(private)' }
      : { request: outgoing.text, reply: text }
    const callee = callerIdOf({ id: peerId, role: 'agent' })
    this.#audit.add({ traceId, caller: caller.id, callee, operation: outgoing.intent, status, ...words })
  }
}

/** Lists the agents and hubs that a request has passed, adding the last one if it left itself out. */
export function pathOf({ caller, request }: ToolContext): string[] {
  const via = request.origin?.via ?? []
  const sender = /^(peer|hub):/.test(caller.id) ? caller.id.replace(/^peer:/, '') : undefined
  return sender === undefined || via.includes(sender) ? via : [...via, sender]
}

function patience({ mayUseModel, replaceable }: Outgoing, link: Link, attempt: number, left: number): number {
  const first = Math.max(FIRST_ATTEMPT_MS, ROUND_TRIPS * (link.roundTripMs ?? 0))
  const share = replaceable ? left / 2 : left
  return attempt === ATTEMPTS - 1 || mayUseModel ? share : doubled(attempt, first, share)
}

/** An `accepted` reply is an error here: no `replyTo` was given, so no answer would ever follow it. */
function answering({ requestId }: Envelope, reply: Reply): Reply {
  if (reply.requestId === requestId && reply.status !== 'accepted') return reply
  throw noReply('Its reply does not answer this request.')
}

function tokensIn({ result: { data } }: Reply): number {
  const tokens = (data as { tokens?: unknown } | null | undefined)?.tokens
  return typeof tokens === 'number' && Number.isSafeInteger(tokens) ? Math.max(0, tokens) : 0
}
