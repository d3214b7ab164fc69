import type { Schema } from '../store/schema.ts'
import type { Store } from '../store/store.ts'
import type { Timeline } from '../store/timeline.ts'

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

/** Who asked what, and what they were told. */
export class AuditLog {
  readonly #store: Store
  readonly #timeline: Timeline

  constructor({ store, timeline }: { store: Store; timeline: Timeline }) {
    this.#store = store
    this.#timeline = timeline
    timeline.keepCorrect('audit')
  }

  /** Saved within a minute. After a write, flush the store before acknowledging it. */
  add(entry: AuditEntry): void {
    const [request, reply] = [entry.request, entry.reply].map(text => text.slice(0, MAX_TEXT_LENGTH))
    const row = { ...this.#timeline.stamp(), callee: null, ...entry, request, reply }
    this.#store.defer(() => this.#store.append('audit', row, KEEP_ENTRIES))
  }

  /** Newest first. */
  async latest(limit: number, traceId?: string): Promise<(AuditEntry & { at: number })[]> {
    await this.#store.flush()
    return this.#store.all(
      `SELECT at, traceId, caller, callee, operation, request, status, reply FROM audit
       WHERE :traceId IS NULL OR traceId = :traceId ORDER BY id DESC LIMIT :limit`,
      { traceId: traceId ?? null, limit },
    )
  }
}
