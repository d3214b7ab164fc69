import { boundsOf, newestFirst, type Positioned, type Slice } from '../../base/slice.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Store } from '../../base/store/store.ts'
import type { Stamp, Timeline } from '../../base/store/timeline.ts'
import type { Action } from '../action.ts'
import { inEnglish, packText, unpackText } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'

/** This is enough for years of a compressor that cycles all day. */
const KEEP_ACTIONS = 200_000

interface Row {
  readonly at: number
  readonly output: string
  readonly changed: number
  readonly details: string
}

/** Every action and refusal, with who asked and why. Whatever the agent says about outputs comes from here. */
export class ActionLog {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #events: Topic<Action>

  constructor({ store, timeline, log }: Uses<'store' | 'timeline' | 'log'>) {
    this.#store = store
    this.#timeline = timeline
    this.#events = new Topic(log)
    timeline.keepCorrect('actions')
  }

  get events(): Subscribable<Action> {
    return this.#events
  }

  /** Tells the listeners at once, and resolves when the entry is on disk or is held in memory for it. */
  async add(entry: Omit<Action, 'at'>, { at, era }: Stamp = this.#timeline.stamp()): Promise<Action> {
    const { output, changed, why, ...rest } = entry
    const details = { ...rest, ...(why && { why: inEnglish(why), whyText: packText(why) }) }
    const row = { at, era, output, changed: Number(changed), details: JSON.stringify(details) }
    const saved = this.#store.keep(() => this.#store.append('actions', row, KEEP_ACTIONS))
    const action = { at, ...entry }
    this.#events.publish(action)
    await saved
    return action
  }

  /** Resolves once queries see every action so far. */
  async settled(): Promise<void> {
    await this.#store.flush()
  }

  /** Returns the latest actions, newest first. */
  latest(limit: number, output?: string): Action[] {
    return this.slice({ limit }, output).map(({ item }) => item)
  }

  slice(slice: Slice, output?: string): Positioned<Action>[] {
    const sql = `SELECT * FROM actions WHERE (:output IS NULL OR output = :output) ${newestFirst('id')}`
    return this.#store
      .all<Row & { id: number }>(sql, { output: output ?? null, ...boundsOf(slice) })
      .map(row => ({ position: row.id, item: toAction(row) }))
  }

  /** The last time in a period that an output really went on, or off. */
  lastMove(output: string, on: boolean, from: number, to: number): Action | undefined {
    const row = this.#store.get<Row>(
      `SELECT * FROM actions WHERE changed AND output = ? AND at BETWEEN ? AND ? AND details ->> 'on' = ?
       ORDER BY at DESC, id DESC LIMIT 1`,
      output,
      from,
      to,
      Number(on),
    )
    return row && toAction(row)
  }

  /** The ends of the runs that touch a period, newest first. Each has its run's length. */
  runEnds(output: string, from: number, to: number, limit: number): Action[] {
    const sql = `SELECT * FROM actions WHERE changed AND output = ? AND at >= ? AND at - (details ->> 'ranMs') < ?
                 ORDER BY at DESC, id DESC LIMIT ?`
    return this.#store.all<Row>(sql, output, from, to, limit).map(toAction)
  }

  /** Finished runs, as far as they fall in a period. An interrupted one counts for as long as it is known to have lasted. */
  runsBetween(output: string, from: number, to: number): { runs: number; ms: number; interrupted: number } {
    const totals = this.#store.get<ReturnType<ActionLog['runsBetween']>>(
      `SELECT count(*) AS runs, total(min(at, :to) - max(at - ran, :from)) AS ms, total(cut) AS interrupted
       FROM (SELECT at, details ->> 'ranMs' AS ran, details ->> 'code' IS 'INTERRUPTED' AS cut
             FROM actions WHERE changed AND output = :output AND at >= :from)
       WHERE at - ran < :to`,
      { output, from, to },
    )
    return totals ?? { runs: 0, ms: 0, interrupted: 0 }
  }
}

/** An action as it is stored and sent to a hub. */
export type Details = Omit<Action, 'at' | 'output' | 'changed' | 'why'> & {
  why?: string
  whyText?: string | null
}

function toAction({ at, output, changed, details }: Row): Action {
  const { why, whyText, ...rest } = JSON.parse(details) as Details
  return { at, output, changed: changed === 1, ...rest, ...(why && { why: unpackText(why, whyText) }) }
}
