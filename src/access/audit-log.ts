import { MINUTE } from '../base/duration.ts'
import { boundsOf, newestFirst, type Positioned, positioned, type Slice } from '../base/slice.ts'
import { newTraceId } from '../base/trace-id.ts'
import type { Schema } from '../base/store/schema.ts'
import type { Store } from '../base/store/store.ts'
import type { Timeline } from '../base/store/timeline.ts'
import type { Uses } from '../base/services.ts'

export const auditSchema: Schema = {
  service: 'audit',
  migrations: [
    `CREATE TABLE audit (
       id INTEGER PRIMARY KEY,
       at INTEGER NOT NULL,
       era INTEGER,
       traceId TEXT NOT NULL,
       caller TEXT NOT NULL,
       callee TEXT,
       operation TEXT NOT NULL,
       request TEXT NOT NULL,
       status TEXT NOT NULL,
       reply TEXT NOT NULL
     );
     CREATE INDEX audit_in_doubt ON audit (era) WHERE era IS NOT NULL;`,
  ],
}

const KEEP_ENTRIES = 100_000
const MAX_TEXT_LENGTH = 500
/** How many refusals of one status are noted in each period. */
const REFUSALS = { periodMs: 10 * MINUTE, ofOneCaller: 10, ofAll: 30 }
const ENTRIES_SEARCHED = 20_000

export interface AuditEntry {
  readonly traceId: string
  readonly caller: string
  /** Set when this agent sent the request on to a peer, on the caller's behalf. */
  readonly callee?: string | null
  /** An intent or a route. */
  readonly operation: string
  readonly request: string
  readonly status: string
  readonly reply: string
}

/** An audit entry without the words of its request and reply. */
export type Step = Pick<AuditEntry, 'traceId' | 'caller' | 'operation' | 'status'> & {
  readonly at: number
  readonly callee: string | null
}

/** Who asked what, and what they were told. */
export class AuditLog {
  readonly #store: Store
  readonly #timeline: Timeline
  #refused = { until: -Infinity, noted: [] as Pick<AuditEntry, 'caller' | 'status'>[] }

  constructor({ store, timeline }: Uses<'store' | 'timeline'>) {
    this.#store = store
    this.#timeline = timeline
    timeline.keepCorrect('audit')
  }

  /** The entry is saved within a minute. After a write, flush the store before acknowledging it. */
  add({ traceId, caller, callee = null, operation, status, request, reply }: AuditEntry): void {
    const { at, era } = this.#timeline.stamp()
    const words = { request: request.slice(0, MAX_TEXT_LENGTH), reply: reply.slice(0, MAX_TEXT_LENGTH) }
    const row = { at, era, traceId, caller, callee, operation, status, ...words }
    this.#store.defer(() => this.#store.append('audit', row, KEEP_ENTRIES))
  }

  /** Notes a request refused before any work. Only the first few count, so a flood pushes out nothing. */
  addRefusal(caller: string, operation: string, status: string): void {
    const now = this.#timeline.steady()
    if (now >= this.#refused.until) this.#refused = { until: now + REFUSALS.periodMs, noted: [] }
    const alike = this.#refused.noted.filter(it => it.status === status)
    const own = alike.filter(it => it.caller === caller)
    const room = Math.min(REFUSALS.ofAll - alike.length, REFUSALS.ofOneCaller - own.length)
    if (room <= 0) return
    this.#refused.noted.push({ caller, status })
    const reply = room === 1 ? 'More like this are left out for a few minutes.' : ''
    this.add({ traceId: newTraceId(), caller, operation, status, request: '', reply })
  }

  /** Returns the latest sentences and tool calls, newest first, without plain reads and other routes. */
  async steps(
    limit: number,
    { since = 0, traceId }: { since?: number; traceId?: string | undefined },
  ): Promise<Step[]> {
    await this.#store.flush()
    return this.#store.all(
      `SELECT at, traceId, caller, callee, operation, status FROM audit
       WHERE id > (SELECT max(id) FROM audit) - ${ENTRIES_SEARCHED} AND at >= :since
         AND (:traceId IS NULL OR traceId = :traceId)
         AND operation NOT LIKE '% /%' AND request NOT LIKE 'GET /api/%' AND caller NOT LIKE 'address:%'
       ORDER BY id DESC LIMIT :limit`,
      { since, traceId: traceId ?? null, limit },
    )
  }

  /** Returns the latest entries, newest first. */
  async latest(slice: Slice, traceId?: string): Promise<Positioned<AuditEntry & { at: number }>[]> {
    await this.#store.flush()
    return this.#store
      .all<AuditEntry & { at: number; position: number }>(
        `SELECT id AS position, at, traceId, caller, callee, operation, request, status, reply FROM audit
       WHERE (:traceId IS NULL OR traceId = :traceId) ${newestFirst('id')}`,
        { traceId: traceId ?? null, ...boundsOf(slice) },
      )
      .map(positioned)
  }
}
