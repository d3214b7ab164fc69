import type { Agent } from '../assistant/agent.ts'
import type { AuditLog } from '../access/audit-log.ts'
import type { Presented } from '../access/authenticator.ts'
import { TooMany } from '../access/too-many.ts'
import type { Access } from '../access/access.ts'
import type { Caller } from '../access/caller.ts'
import { type Envelope, envelopeSchema, type Reply } from '../base/protocol/envelope.ts'
import { MAX_BODY_BYTES } from '../base/protocol/limits.ts'
import { parseJson, validate } from '../base/protocol/validate.ts'
import { HerculesError, messageOf } from '../base/errors.ts'
import type { Log } from '../base/log.ts'
import { newTraceId, traceIdIn } from '../base/trace-id.ts'
import { type Failure, failureOf } from './errors.ts'

export interface ReceptionParts {
  readonly agent: Agent
  readonly access: Access
  readonly audit: AuditLog
  readonly log: Log
}

export interface Arrival extends Presented {
  readonly transport: string
  readonly traceparent?: string | undefined
  /** Parses the request. It is called only after the caller is admitted. */
  read(): Envelope
}

/** Answers a request from a transport other than HTTP, with the same authentication, errors and audit. */
export async function receive(
  arrival: Arrival,
  { agent, access, audit, log }: ReceptionParts,
): Promise<{ reply: Reply } | Failure> {
  const { transport } = arrival
  let caller: Caller | undefined
  let traceId = traceIdIn(arrival.traceparent) ?? newTraceId()
  try {
    caller = access.authenticator.admit(arrival)
    const envelope = arrival.read()
    traceId = envelope.traceId ?? traceId
    return { reply: await agent.ask({ ...envelope, traceId }, caller) }
  } catch (error) {
    const failure = refuse(error, transport, { audit })
    if (failure.status === 500) log.error('A request failed', { transport, traceId, error: messageOf(error) })
    if (caller) {
      const entry = { operation: transport, request: '', status: failure.error.code, reply: '' }
      audit.add({ traceId, caller: caller.id, ...entry })
    }
    return failure
  }
}

/** Turns an error into a failure reply, and records it if a limit caused it. */
export function refuse(
  error: unknown,
  transport: Arrival['transport'],
  { audit }: Pick<ReceptionParts, 'audit'>,
): Failure {
  const failure = failureOf(error)
  if (error instanceof TooMany) audit.addRefusal(error.who, transport, failure.error.code)
  return failure
}

/** Parses an envelope, under the same limits as an HTTP body. */
export function envelopeIn(json: string): Envelope {
  if (Buffer.byteLength(json) > MAX_BODY_BYTES)
    throw new HerculesError('TOO_LARGE', `The envelope is over ${MAX_BODY_BYTES} bytes. Send less.`)
  return validate(envelopeSchema, parseJson(json))
}
