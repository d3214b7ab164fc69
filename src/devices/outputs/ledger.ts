import * as v from 'valibot'
import type { Store } from '../../store/store.ts'
import type { Cause } from '../action.ts'
import type { Usage } from './limits.ts'

/** Leave to be away from safe. It is on disk before the pin moves, and until the pin is back. */
export interface Grant {
  readonly start: number
  /** Absent when nothing limits the run. */
  readonly ms?: number
  /** A limit, not the asker, set its length. */
  readonly forced: boolean
  readonly cause: Cause
}

export interface OutputRecord {
  readonly usage: Usage
  readonly grant?: Grant
}

const storedRecord = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    usage: v.object({
      runs: v.array(v.tuple([v.number(), v.number()])),
      rest: v.optional(v.object({ since: v.number(), forced: v.boolean() })),
    }),
    grant: v.optional(
      v.object({
        start: v.number(),
        ms: v.optional(v.number()),
        forced: v.boolean(),
        cause: v.object({ by: v.string(), reason: v.string() }),
      }),
    ),
  }),
)

/** What each output has used, by its id. Memory is the truth while the agent runs; the disk is for the next run. */
export class Ledger {
  /** Every record that earlier runs meant to leave could be read. */
  readonly whole: boolean
  readonly #store: Store
  readonly #records = new Map<string, OutputRecord>()

  constructor(store: Store, now: number) {
    this.#store = store
    const rows = store.all<{ output: string; record: string }>('SELECT * FROM output_records')
    for (const row of rows) {
      const parsed = v.safeParse(storedRecord, row.record)
      if (parsed.success) this.#records.set(row.output, notAfter(now, parsed.output))
      else void store.keep(() => store.run('DELETE FROM output_records WHERE output = ?', row.output))
    }
    this.whole = store.wholeAtStart && this.#records.size === rows.length
    store.afterReopening(() => this.#records.forEach((record, output) => this.#write(output, record)))
  }

  get(output: string): OutputRecord {
    return this.#records.get(output) ?? { usage: { runs: [] } }
  }

  /** Resolves once the record is on disk, or is known to be held in memory only. */
  put(output: string, record: OutputRecord): Promise<boolean> {
    this.#records.set(output, record)
    return this.#store.keep(() => this.#write(output, record))
  }

  #write(output: string, record: OutputRecord): void {
    this.#store.run('INSERT OR REPLACE INTO output_records VALUES (?, ?)', output, JSON.stringify(record))
  }
}

/** If damage took the timeline but spared this record, its times lie ahead: count them as just now. */
function notAfter(now: number, record: OutputRecord): OutputRecord {
  const { usage, grant } = record
  const ahead = Math.max(usage.rest?.since ?? 0, grant?.start ?? 0) - now
  if (ahead <= 0) return record
  return {
    usage: {
      runs: usage.runs.map(([start, end]) => [start - ahead, end - ahead]),
      rest: usage.rest && { ...usage.rest, since: usage.rest.since - ahead },
    },
    grant: grant && { ...grant, start: grant.start - ahead },
  }
}
