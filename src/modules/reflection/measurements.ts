/** Keeps daily counts and the outcomes of the latest answers. It never stores what was said. */
import { DAY } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Uses } from '../../base/services.ts'
import type { Outcome, Source, Verdict } from './outcome.ts'
import type { Version } from '../skill-packages/api.ts'

export const KEEP_DAYS = 90
const ANSWERS_PER_LANE = 100
/** The counts are limited because peers choose some of the names. */
const COUNTS_PER_TOPIC_AND_DAY = 1000

export type CountTopic = 'answers' | 'tokens' | 'skill' | 'rule' | 'peer'

/** A count for each measure. */
export type Counts = Readonly<Partial<Record<string, number>>>

export interface KeptAnswer {
  /** The group that the answer is kept in: a package's edition, or else whose request it was. */
  readonly lane: string
  readonly traceId: string
  readonly byOwner: number
  readonly source: Source
  /** The skill or the peer that answered, or empty. */
  readonly name: string
  /** The index of the package's trigger that matched the sentence. */
  readonly triggerAt: number | null
  readonly outcome: Outcome
}

export interface JudgedAnswer extends KeptAnswer {
  readonly id: number
  readonly day: number
  readonly verdict: Verdict | null
}

export interface Feedback extends Pick<KeptAnswer, 'traceId' | 'source' | 'name'> {
  readonly verdict: Verdict
}

/** Identifies a package's version. The time is included because numbers repeat after a reinstall. */
export function editionOf(name: string, { version, at }: Version): string {
  return `${name} ${version} ${at}`
}

export class Measurements {
  readonly #store: Store
  readonly #timeline: Timeline

  constructor({ store, timeline }: Uses<'store' | 'timeline'>) {
    this.#store = store
    this.#timeline = timeline
  }

  get today(): number {
    return Math.floor(this.#timeline.steady() / DAY)
  }

  /** Adds to one of today's counts. The change reaches the disk within a minute. */
  count(topic: CountTopic, name: string, measure: string, amount = 1): void {
    const { today } = this
    this.#store.defer(() => this.#add(today, topic, name, measure, amount))
  }

  /** Records an answer. The change reaches the disk within a minute. */
  keep(answer: KeptAnswer): void {
    const row = { ...answer, day: this.today }
    this.#store.defer(() => {
      this.#store.run(
        `INSERT INTO reflection_answers (lane, day, traceId, byOwner, source, name, triggerAt, outcome)
         VALUES (:lane, :day, :traceId, :byOwner, :source, :name, :triggerAt, :outcome)`,
        row,
      )
      this.#store.run(
        `DELETE FROM reflection_answers WHERE lane = :lane AND id <=
         (SELECT id FROM reflection_answers WHERE lane = :lane ORDER BY id DESC LIMIT 1 OFFSET ${ANSWERS_PER_LANE})`,
        { lane: row.lane },
      )
      this.#tally(row, row.outcome, 1)
    })
  }

  /** Records a verdict, by default on the owner's last request. A second verdict replaces the first. */
  judge(verdict: Verdict, traceId?: string): Promise<Feedback> {
    return this.#store.commit(() => {
      const answer = this.#store.get<JudgedAnswer>(
        `SELECT * FROM reflection_answers WHERE iif(:traceId IS NULL, byOwner, traceId = :traceId)
         ORDER BY id DESC LIMIT 1`,
        { traceId: traceId ?? null },
      )
      if (!answer) throw noAnswer(traceId)
      this.#store.run('UPDATE reflection_answers SET verdict = ? WHERE id = ?', verdict, answer.id)
      if (answer.verdict) this.#tally(answer, answer.verdict, -1)
      this.#tally(answer, verdict, 1)
      return { traceId: answer.traceId, verdict, source: answer.source, name: answer.name }
    })
  }

  /** Sums each name's counts over today and the `days` whole days before it. */
  totals(topic: CountTopic, days: number): Map<string, Counts> {
    const rows = this.#store.all<{ name: string; measure: string; count: number }>(
      `SELECT name, measure, sum(count) AS count FROM reflection_counts
       WHERE day IN (SELECT value FROM json_each(?)) AND topic = ? GROUP BY name, measure`,
      // Listing each day, rather than a range, lets SQLite use the key to skip the other topics.
      JSON.stringify(Array.from({ length: days + 1 }, (_, ago) => this.today - ago)),
      topic,
    )
    const totals = new Map<string, Counts>()
    for (const { name, measure, count } of rows) totals.set(name, { ...totals.get(name), [measure]: count })
    return totals
  }

  /** Returns the lane's answers, newest first. */
  answersIn(lane: string): JudgedAnswer[] {
    return this.#store.all('SELECT * FROM reflection_answers WHERE lane = ? ORDER BY id DESC', lane)
  }

  /** Saves pending counts, and deletes old days and the future ones that a reset of steady time leaves. */
  async tidy(): Promise<void> {
    const { today } = this
    await this.#store.keep(() => {
      for (const table of ['reflection_counts', 'reflection_answers'])
        this.#store.run(`DELETE FROM ${table} WHERE day < ? OR day > ?`, today - KEEP_DAYS, today + 1)
    })
  }

  #tally({ day, source, name }: KeptAnswer & { day: number }, measure: string, amount: number): void {
    this.#add(day, 'answers', source, measure, amount)
    if (name) this.#add(day, source === 'peer' ? 'peer' : 'skill', name, measure, amount)
  }

  #add(day: number, topic: CountTopic, name: string, measure: string, amount: number): void {
    const row = { day, topic, name, measure, amount }
    const { changes } = this.#store.run(
      `UPDATE reflection_counts SET count = count + :amount
       WHERE day = :day AND topic = :topic AND name = :name AND measure = :measure`,
      row,
    )
    if (changes > 0) return
    this.#store.run(
      `INSERT INTO reflection_counts SELECT :day, :topic, :name, :measure, :amount
       WHERE (SELECT count(*) FROM reflection_counts WHERE day = :day AND topic = :topic) < ${COUNTS_PER_TOPIC_AND_DAY}`,
      row,
    )
  }
}

function noAnswer(traceId: string | undefined): HerculesError {
  return new HerculesError(
    'NOT_FOUND',
    traceId === undefined
      ? 'You have not asked this agent anything lately. Ask first, or give the trace id of an answer.'
      : `None of the latest answers has this trace id. \`ask --json\` shows it as traceId.`,
  )
}
