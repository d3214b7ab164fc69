import { createHash } from 'node:crypto'
import type { AuditLog } from '../history/audit-log.ts'
import { callerIdOf } from '../mesh/identity/card.ts'
import type { Mesh } from '../mesh/mesh.ts'
import { type Link, noReply, notDelivered } from '../mesh/peers/link.ts'
import type { Peer } from '../mesh/peers/peer-table.ts'
import type { Envelope, Reply } from '../protocol/envelope.ts'
import { type Clock, sleep, withTimeout } from '../runtime/clock.ts'
import { codeOf, HerculesError, messageOf } from '../runtime/errors.ts'
import type { ToolContext } from '../tools/tool.ts'

const ATTEMPTS = 3
const FIRST_ATTEMPT_MS = 2000
const PAUSE_MS = 100
/** Left for the reply to travel back. */
const RETURN_MS = 100

export interface Errand {
  readonly text: string
  readonly intent: string
  /** What the peer's success is counted under. */
  readonly topic: string
  readonly acts: boolean
  readonly mayUseModel: boolean
  /** Another peer could do it instead, so a failure is not worth a retry here. */
  readonly replaceable?: boolean
}

/** Takes one sentence to one peer. The peer remembers request ids, so trying again can never act twice. */
export class Messenger {
  readonly #mesh: Mesh
  readonly #audit: AuditLog
  readonly #clock: Clock

  constructor({ mesh, audit, clock }: { mesh: Mesh; audit: AuditLog; clock: Clock }) {
    this.#mesh = mesh
    this.#audit = audit
    this.#clock = clock
  }

  /** Fails with NOT_DELIVERED only if no attempt can have arrived. */
  async send(peerId: string, errand: Errand, context: ToolContext): Promise<Reply> {
    const { record } = this.#mesh
    const startedAt = this.#clock.monotonic()
    const audit = (status: string, reply: string): void => {
      const { traceId, caller } = context
      const callee = callerIdOf({ id: peerId, role: 'agent' })
      this.#audit.add({
        traceId,
        caller: caller.id,
        callee,
        operation: errand.intent,
        request: errand.text,
        status,
        reply,
      })
    }
    if (errand.acts) context.effects.beforeWrite()
    try {
      const reply = await this.#tryUntilDeadline(peerId, errand, context)
      const useful = !['unhandled', 'timeout', 'error'].includes(reply.status)
      record.answered(peerId, errand.topic, useful, this.#clock.monotonic() - startedAt)
      audit(reply.status, reply.result.text)
      return reply
    } catch (error) {
      record.silent(peerId, errand.topic)
      audit(codeOf(error) ?? 'error', messageOf(error))
      throw error
    }
  }

  async #tryUntilDeadline(peerId: string, errand: Errand, context: ToolContext): Promise<Reply> {
    let failure = notDelivered('There was no time left to ask it.')
    let mayHaveArrived = false
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const left = Math.floor(context.request.deadline - this.#clock.monotonic())
      const link = this.#linkTo(this.#mesh.table.trusted(peerId), attempt)
      if (!link || left < 1) break
      const patience =
        attempt === ATTEMPTS - 1 || errand.mayUseModel
          ? left
          : Math.min(left, FIRST_ATTEMPT_MS * 2 ** attempt)
      const share = errand.replaceable ? Math.min(patience, left / 2) : patience
      try {
        const envelope = this.#envelopeOf(errand, context, left)
        return await withTimeout(this.#clock, share, signal => link.send(envelope, signal))
      } catch (error) {
        if (!(error instanceof HerculesError)) throw error
        failure = error
        mayHaveArrived ||= error.code === 'NO_REPLY'
        const final = error.code !== 'NO_REPLY' && error.code !== 'NOT_DELIVERED'
        if (final || (errand.replaceable && !(errand.acts && mayHaveArrived))) break
        await sleep(this.#clock, Math.min(PAUSE_MS, left / 10))
      }
    }
    throw mayHaveArrived ? noReply(failure.message) : failure
  }

  /** The preferred transport first; a retry takes the next way, if there is one. */
  #linkTo(peer: Peer | undefined, attempt: number): Link | undefined {
    const { prefer } = this.#mesh.config
    const online = peer?.links.filter(link => link.online) ?? []
    const links = online.toSorted((a, b) => Number(b.transport === prefer) - Number(a.transport === prefer))
    return links[attempt % links.length]
  }

  #envelopeOf({ text, intent, mayUseModel }: Errand, context: ToolContext, left: number): Envelope {
    const { caller, traceId, byModel, doubtful, request } = context
    const { id } = this.#mesh.credentials
    return {
      // The same for a caller's own retry, and different for each sentence that a planner sends.
      requestId: digest(caller.id, request.id, text),
      sender: id,
      intent,
      payload: { message: text, context: { conversation: digest(request.conversation) } },
      timeoutMs: Math.max(1, Math.round(left - Math.min(RETURN_MS, left / 5))),
      traceId,
      origin: {
        caller: request.origin?.caller ?? caller.id,
        byModel,
        doubtful: doubtful || undefined,
        noModel: !mayUseModel || undefined,
        via: [...pathOf(context), id],
        rights: caller.rights,
      },
    }
  }
}

/** The agents and hubs that a request has passed, whether or not the last of them says so. */
export function pathOf({ caller, request }: ToolContext): string[] {
  const via = request.origin?.via ?? []
  const sender = /^(peer|hub):/.test(caller.id) ? caller.id.replace(/^peer:/, '') : undefined
  return sender === undefined || via.includes(sender) ? via : [...via, sender]
}

function digest(...parts: readonly string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32)
}
