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

/** What each output has used, by its id. Memory is the truth while the agent runs; the disk is for the next run. */
export class Ledger {
  readonly #store: Store
  readonly #records = new Map<string, OutputRecord>()

  constructor(store: Store, now: number) {
    this.#store = store
    for (const row of store.all<{ output: string; record: string }>('SELECT * FROM output_records')) {
      this.#records.set(row.output, notAfter(now, JSON.parse(row.record) as OutputRecord))
    }
  }

  get(output: string): OutputRecord {
    return this.#records.get(output) ?? { usage: { runs: [] } }
  }

  /** Resolves once the record is on disk, or is known to be held in memory only. */
  put(output: string, record: OutputRecord): Promise<boolean> {
    this.#records.set(output, record)
    const json = JSON.stringify(record)
    return this.#store.keep(() =>
      this.#store.run('INSERT OR REPLACE INTO output_records VALUES (?, ?)', output, json),
    )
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
