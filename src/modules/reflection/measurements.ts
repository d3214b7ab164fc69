/** Keeps counts by day, and the outcomes of the latest answers. It holds no sentence. */
import { DAY } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Uses } from '../../base/services.ts'
import type { Outcome, Source, Verdict } from './outcome.ts'
import type { Version } from '../skill-packages/api.ts'

export const KEEP_DAYS = 90
const ANSWERS_PER_LANE = 100
/** Peers choose some of the names. */
const COUNTS_PER_TOPIC_AND_DAY = 1000

export type CountTopic = 'answers' | 'tokens' | 'skill' | 'rule' | 'peer'

/** By measure. */
export type Counts = Readonly<Partial<Record<string, number>>>

export interface KeptAnswer {
  /** A package's edition, or else whose request it was. */
  readonly lane: string
  readonly traceId: string
  readonly byOwner: number
  readonly source: Source
  /** The skill or the peer that answered, or empty. */
  readonly name: string
  /** Which of a package's triggers took the sentence. */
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

/** Names one version of a package for good. Its number alone comes again if the package is removed and added. */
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

  /** Saved within a minute. */
  count(topic: CountTopic, name: string, measure: string, amount = 1): void {
    const { today } = this
    this.#store.defer(() => this.#add(today, topic, name, measure, amount))
  }

  /** Saved within a minute. */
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

  /** By default about the owner's own last request. A second verdict replaces the first. */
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

  /** By name, over today and that many whole days before it. */
  totals(topic: CountTopic, days: number): Map<string, Counts> {
    const rows = this.#store.all<{ name: string; measure: string; count: number }>(
      `SELECT name, measure, sum(count) AS count FROM reflection_counts
       WHERE day IN (SELECT value FROM json_each(?)) AND topic = ? GROUP BY name, measure`,
      // Naming each day lets the key skip the other topics.
      JSON.stringify(Array.from({ length: days + 1 }, (_, ago) => this.today - ago)),
      topic,
    )
    const totals = new Map<string, Counts>()
    for (const { name, measure, count } of rows) totals.set(name, { ...totals.get(name), [measure]: count })
    return totals
  }

  /** Newest first. */
  answersIn(lane: string): JudgedAnswer[] {
    return this.#store.all('SELECT * FROM reflection_answers WHERE lane = ? ORDER BY id DESC', lane)
  }

  /** Resolves once the totals show everything so far. Days ahead are left when damage resets steady time. */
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
