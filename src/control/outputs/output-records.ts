import * as v from 'valibot'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Lock } from '../action.ts'
import { combined, type Usage } from './limits.ts'

/** A grant permits a run. It is on disk before the pin moves, and until the pin is safe again. */
const storedGrant = v.object({
  start: v.number(),
  /** This is absent when nothing limits the run. */
  ms: v.optional(v.number()),
  /** A limit, and not the asker, set the run's length. */
  forced: v.boolean(),
  cause: v.object({ by: v.string(), reason: v.string() }),
})

export type Grant = Readonly<v.InferOutput<typeof storedGrant>>

export interface OutputRecord {
  readonly usage: Usage
  readonly grant?: Grant | undefined
  readonly lock?: Lock | undefined
  /** The hardware that the output last had, such as `gpio 17`. */
  readonly line?: string | undefined
}

const storedRecord = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    usage: v.object({
      runs: v.array(v.tuple([v.number(), v.number()])),
      rest: v.optional(v.object({ since: v.number(), forced: v.boolean() })),
    }),
    grant: v.optional(storedGrant),
    lock: v.optional(v.object({ condition: v.string(), withinMs: v.number() })),
    line: v.optional(v.string()),
  }),
)

/** What each output has used, by id. The agent reads it from memory; the disk is for the next start. */
export class OutputRecords {
  /** Every record that earlier runs meant to leave could be read. */
  readonly whole: boolean
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #records = new Map<string, OutputRecord>()
  /** The outputs whose records could be read at the start. */
  readonly #known: ReadonlySet<string>
  #agedByDowntime = false

  constructor(store: Store, timeline: Timeline) {
    const now = timeline.steady()
    this.#store = store
    this.#timeline = timeline
    const rows = store.all<{ output: string; record: string }>('SELECT * FROM output_records')
    for (const row of rows) {
      const parsed = v.safeParse(storedRecord, row.record)
      if (parsed.success) this.#records.set(row.output, notAfter(now, parsed.output))
      else this.#remove(row.output)
    }
    this.#known = new Set(this.#records.keys())
    this.whole = store.wholeAtStart && this.#records.size === rows.length
    store.afterReopening(() => this.#records.forEach((record, output) => this.#write(output, record)))
  }

  /** For how long, at most, an output may have run before this start without its record showing it. */
  unrecordedMs(output: string): number {
    return this.whole ? 0 : this.#known.has(output) ? this.#timeline.unrecordedMs : Infinity
  }

  get(output: string): OutputRecord {
    this.#ageByLateDowntime()
    return this.#records.get(output) ?? { usage: { runs: [] } }
  }

  /** Resolves once the record is on disk, or is known to be held in memory only. */
  update(output: string, changes: Partial<OutputRecord>): Promise<boolean> {
    const record = { ...this.get(output), ...changes }
    this.#records.set(output, record)
    return this.#store.keep(() => this.#write(output, record))
  }

  /**
   * Gives each output what its line has used under another id, since a pump is no fresher for a new name.
   * `lines` has the hardware of each id. Returns the former id of each output that was renamed.
   */
  followLines(lines: ReadonlyMap<string, string>): Map<string, string> {
    const before = [...this.#records]
    const formerIds = new Map<string, string>()
    for (const [id, line] of lines) {
      if (this.get(id).line === line) continue
      const [formerId, former] =
        before.find(([other, record]) => other !== id && record.line === line && lines.get(other) !== line) ??
        []
      if (formerId !== undefined && !lines.has(formerId)) formerIds.set(id, formerId)
      void this.update(id, { ...(former && merged(this.get(id), former)), line })
    }
    for (const id of formerIds.values()) this.#remove(id)
    return formerIds
  }

  /** The clock has been set, and proves that the runs from before the power cut are older than they looked. */
  #ageByLateDowntime(): void {
    const late = !this.#agedByDowntime && this.#timeline.lateDowntime
    if (!late) return
    this.#agedByDowntime = true
    const by = (end: number): number => (end <= late.before ? late.ms : 0)
    for (const [output, { usage }] of this.#records) {
      const runs = usage.runs.map(([start, end]) => [start - by(end), end - by(end)] as const)
      const rest = usage.rest && { ...usage.rest, since: usage.rest.since - by(usage.rest.since) }
      void this.update(output, { usage: { runs, rest } })
    }
  }

  #remove(output: string): void {
    this.#records.delete(output)
    void this.#store.keep(() => this.#store.run('DELETE FROM output_records WHERE output = ?', output))
  }

  #write(output: string, record: OutputRecord): void {
    this.#store.run('INSERT OR REPLACE INTO output_records VALUES (?, ?)', output, JSON.stringify(record))
  }
}

function merged(own: OutputRecord, former: OutputRecord): OutputRecord {
  return {
    usage: combined(own.usage, former.usage),
    grant: former.grant ?? own.grant,
    lock: own.lock ?? former.lock,
  }
}

/** If the timeline was lost but this record was not, its times lie ahead, so they count as just now. */
function notAfter(now: number, record: OutputRecord): OutputRecord {
  const { usage, grant } = record
  const ahead = Math.max(usage.rest?.since ?? 0, grant?.start ?? 0) - now
  if (ahead <= 0) return record
  return {
    ...record,
    usage: {
      runs: usage.runs.map(([start, end]) => [start - ahead, end - ahead]),
      rest: usage.rest && { ...usage.rest, since: usage.rest.since - ahead },
    },
    grant: grant && { ...grant, start: grant.start - ahead },
  }
}
