import type { AuditLog } from '../../access/audit-log.ts'
import { callerIdOf } from '../../access/identity/card.ts'
import type { Access } from '../../access/access.ts'
import type { Caller } from '../../access/caller.ts'
import { type Envelope, type Reply, replySchema } from '../../base/protocol/envelope.ts'
import { INTENT_METHOD } from '../sync/api.ts'
import { DEFAULT_TIMEOUT_MS, LONGEST_ANSWER_MS } from '../../base/protocol/limits.ts'
import { validate } from '../../base/protocol/validate.ts'
import { digestOf } from '../../base/digest.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import type { Links } from './links.ts'
import { newTraceId } from '../../base/trace-id.ts'

/** Sends a request down an agent's link, with only the rights that both the caller and the hub have. */
export async function relay(
  { access, links, audit, log }: { access: Access; links: Links; audit: AuditLog; log: Log },
  agentId: string,
  envelope: Envelope,
  caller: Caller,
): Promise<Reply> {
  const { requestId, payload, origin, traceId = newTraceId(), timeoutMs } = envelope
  if (envelope.replyTo !== undefined)
    throw new HerculesError(
      'BAD_REQUEST',
      'The hub does not carry replyTo. Remove it, and wait for the reply.',
    )
  const sender = /^(peer|hub):/.test(caller.id) ? [caller.id.replace(/^peer:/, '')] : []
  const { conversation } = Object(payload.context) as { conversation?: unknown }
  // The agent sees the hub as the only caller, so the real callers' ids and conversations are kept apart.
  const forwarded: Envelope = {
    ...envelope,
    requestId: digestOf(caller.id, requestId),
    payload: { ...payload, context: { conversation: digestOf(caller.id, conversation) } },
    traceId,
    origin: {
      caller: caller.id,
      byModel: false,
      ...origin,
      via: [...new Set([...(origin?.via ?? []), ...sender, `hub:${access.credentials.id}`])],
      rights: access.rules.onBehalf(caller, origin).toRights(),
    },
  }
  // The hub logs its steps of the trace as an agent does, but leaves the words to the agent's log.
  const note = (status: string): void => {
    const entry = { traceId, caller: caller.id, operation: envelope.intent, status, request: '', reply: '' }
    audit.add({ ...entry, callee: callerIdOf({ id: agentId, role: 'agent' }) })
    audit.add(entry)
    log.info('Relayed', { traceId, caller: caller.id, agent: agentId, status })
  }
  const times = { timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, answerWithinMs: timeoutMs ?? LONGEST_ANSWER_MS }
  try {
    const reply = validate(replySchema, await links.call(agentId, INTENT_METHOD, forwarded, times))
    note(reply.status)
    return { ...reply, requestId, via: [access.credentials.id, ...(reply.via ?? [])] }
  } catch (error) {
    note(codeOf(error) ?? 'error')
    throw error
  }
}
