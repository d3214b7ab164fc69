import * as v from 'valibot'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Mesh } from './mesh.ts'
import type { Caller } from '../../access/caller.ts'
import { MAX_HOPS } from '../../base/protocol/limits.ts'
import { type Trace, TRACE_PATH, traceSchema } from '../../base/protocol/trace.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { type Clock, withTimeout } from '../../base/clock.ts'

const MAX_STEPS = 100
const WAIT_A_HOP_MS = 2000

export interface TraceParts {
  readonly mesh: Mesh
  readonly audit: AuditLog
  readonly clock: Clock
}

/**
 * A request's path from here on, gathered from each agent that it went to. With no grant for logs, a caller
 * sees only the steps of its own request. The words of later hops, and of others, also need `conversations`.
 */
export async function gatherTrace(
  traceId: string,
  caller: Caller,
  hops: number,
  parts: TraceParts,
): Promise<Trace> {
  const { mesh, audit } = parts
  const all = (await audit.latest({ limit: MAX_STEPS }, traceId)).map(({ item }) => item).reverse()
  const entries = caller.can('read_logs') ? all : all.filter(entry => entry.caller === caller.id)
  const withWords = caller.can('read_logs') && caller.can('read_conversations')
  const own = entries.map(({ at, caller: from, callee, operation, request, status, reply }) => ({
    agent: mesh.access.credentials.id,
    at: isoTime(at),
    caller: from,
    callee: callee ?? undefined,
    operation,
    status,
    ...((withWords || (from === caller.id && !callee)) && { request, reply }),
  }))
  const callees =
    hops < MAX_HOPS ? [...new Set(entries.flatMap(({ callee }) => callee?.split(':')[1] ?? []))] : []
  const further = await Promise.all(callees.map(id => askPeer(id, traceId, hops + 1, parts)))
  // Two branches of a path can meet at one agent, which then reports to both.
  const theirs = [
    ...new Map(further.flatMap(({ steps }) => steps.map(step => [JSON.stringify(step), step]))).values(),
  ]
  const shown = withWords ? theirs : theirs.map(({ request: _request, reply: _reply, ...step }) => step)
  // A step is logged when its reply is ready, so the incoming one is moved before those that it caused.
  const inOrder = own.toSorted((a, b) => Number(a.callee !== undefined) - Number(b.callee !== undefined))
  return {
    traceId,
    steps: [...inOrder, ...shown].slice(0, MAX_STEPS),
    missing: [...new Set(further.flatMap(trace => trace.missing))],
  }
}

async function askPeer(
  id: string,
  traceId: string,
  hops: number,
  { mesh, clock }: TraceParts,
): Promise<Trace> {
  const [contact] = mesh.contactsOf(id)
  const path = `${TRACE_PATH}/${encodeURIComponent(traceId)}?hops=${hops}`
  const answer = await withTimeout(clock, WAIT_A_HOP_MS * (MAX_HOPS + 1 - hops), async signal =>
    contact?.call({ method: 'GET', path, signal }),
  ).catch(() => undefined)
  const parsed = v.safeParse(traceSchema, answer)
  return parsed.success ? parsed.output : { traceId, steps: [], missing: [id] }
}
