import type { AuditLog, Step } from '../../access/audit-log.ts'
import type { Caller } from '../../access/caller.ts'
import {
  type Activity,
  MAX_ACTIVITY_ROWS,
  MAX_AGE_MS,
  partyOf,
  type RequestCount,
} from './protocol/activity.ts'
import type { Clock } from '../../base/clock.ts'
import { DAY } from '../../base/duration.ts'

const STEPS_COUNTED = 5000
/** Matches the statuses that mean no answer came, as opposed to a refusal. */
const FAILED = /^(timeout|error|[A-Z_]+)$/
const PLAIN_ID = /^[\w-]+$/
const OPERATIONS = ['ask', 'fan-out', 'callback', 'grpc', 'nats']

/** A module's part of the agent's activity. `nameable` has the skills and tools that are not private. */
export type ActivitySource = (scope: {
  readonly granted: boolean
  readonly nameable: readonly string[]
}) => Promise<Partial<Activity>>

interface AuditedParts {
  readonly audit: AuditLog
  readonly clock: Clock
  /** The intents that may be named. Others are hidden: they may be a caller's text or a private skill. */
  readonly capabilities: readonly string[]
}

/**
 * The last day of the audit log, or one trace of it, as `reader` may see it. With no `logs` grant that is its own
 * requests, and how many went to each peer, which `GET /api/peers` tells every caller too.
 */
export async function auditedActivity(
  { audit, clock, capabilities }: AuditedParts,
  reader: Caller,
  traceId: string | undefined,
): Promise<Activity> {
  const now = clock.now()
  const all = await audit.steps(STEPS_COUNTED, traceId === undefined ? { since: now - DAY } : { traceId })
  const granted = reader.can('read_logs')
  const seen = all.filter(({ caller }) => granted || caller === reader.id)
  const nameable = [...OPERATIONS, ...capabilities]
  const steps = seen
    .filter(step => PLAIN_ID.test(step.traceId))
    .slice(0, MAX_ACTIVITY_ROWS)
    .map(({ at, callee, operation, ...step }) => ({
      ...step,
      callee: callee ?? undefined,
      operation: nameable.find(name => name === operation.split(' ')[0]) ?? 'other',
      agoMs: ageOf(at, now),
    }))
  return {
    granted,
    sent: tallied(all, ({ callee }) => callee, now),
    received: tallied(seen, ({ caller, callee }) => (callee === null ? caller : null), now),
    steps,
    uses: [],
    proposals: [],
  }
}

export function ageOf(at: number, now: number): number {
  return Math.min(Math.max(0, Math.round(now - at)), MAX_AGE_MS)
}

function tallied(
  newestFirst: readonly Step[],
  otherOf: (step: Step) => string | null,
  now: number,
): RequestCount[] {
  const counts = new Map<string, RequestCount>()
  for (const step of newestFirst) {
    const other = otherOf(step)
    if (other === null) continue
    const party = partyOf(other)
    const requests = counts.get(party) ?? { party, count: 0, failures: 0, agoMs: ageOf(step.at, now) }
    requests.count++
    if (FAILED.test(step.status)) requests.failures++
    counts.set(party, requests)
  }
  return [...counts.values()].slice(0, MAX_ACTIVITY_ROWS)
}
