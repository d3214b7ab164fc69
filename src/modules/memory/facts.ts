import { HerculesError } from '../../base/errors.ts'
import { boundsOf, newestFirst, type Positioned, type Slice, sliceOf } from '../../base/slice.ts'
import { rootOf, soughtWordsOf, wordsOf } from '../../base/words.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from './texts.ts'

export const MAX_FACT_LENGTH = 1000
export const MAX_SHARED_FACTS = 200
const MAX_FACTS = 10_000
const MAX_QUERY_WORDS = 20

export interface Fact {
  readonly id: number
  readonly text: string
  readonly at: number
  readonly state: 'private' | 'shared'
  /** The agent that shared it, or null for this agent's own. */
  readonly source: string | null
}

/** How a fact must match a query: by every word, by the beginning of every word, or by that of any. */
type Fit = 'whole' | 'begun' | 'any'

const COLUMNS = "id, text, at, state, nullif(source, '') AS source"
const INSERT = `INSERT INTO facts (at, era, author, text, stems, source, state)
  VALUES (:at, :era, :author, :text, :stems, :source, :state) ON CONFLICT DO NOTHING`

/** The facts that the owner asked to keep. We index stems, as SQLite neither stems nor equates ё with е. */
export class Facts {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #sharedChanges: Topic<void>
  readonly #eraseQuotes: (text: string) => void

  constructor(
    { store, timeline, log }: Uses<'store' | 'timeline' | 'log'>,
    eraseQuotes: (text: string) => void,
  ) {
    this.#eraseQuotes = eraseQuotes
    this.#store = store
    this.#timeline = timeline
    this.#sharedChanges = new Topic(log)
    timeline.keepCorrect('facts')
  }

  /** Fires when the result of `shared()` changes. */
  get sharedChanges(): Subscribable<void> {
    return this.#sharedChanges
  }

  /** A new fact is private. Resolves to its id. */
  remember(text: string, author: string): Promise<number> {
    const row = this.#rowOf(text, author, '', 'private')
    return this.#store.commit(() => {
      if (this.#count("source = ''") >= MAX_FACTS)
        throw new HerculesError('MEMORY_FULL', texts.full({ count: MAX_FACTS }))
      this.#store.run(INSERT, row)
      return this.#store.get<Fact>("SELECT id FROM facts WHERE source = '' AND text = ?", text)?.id ?? 0
    })
  }

  /** Facts with every word of the query. An empty query lists the newest. */
  recall(query: string, limit: number, { withPrivate = true } = {}): Fact[] {
    const visible = visibleIf(withPrivate)
    if (query.trim() !== '') return this.#search(query, 'whole', limit, visible)
    return this.#store.all(`SELECT ${COLUMNS} FROM facts WHERE ${visible} ORDER BY id DESC LIMIT ?`, limit)
  }

  /** Finds facts that match only part of the query. It is the fallback when `recall` finds none. */
  similar(query: string, limit: number, { withPrivate = true } = {}): Fact[] {
    const begun = this.#search(query, 'begun', limit, visibleIf(withPrivate))
    return begun.length > 0 ? begun : this.#search(query, 'any', limit, visibleIf(withPrivate))
  }

  /** Returns one page of the owner's list. The query's words may be unfinished. */
  slice(query: string, slice: Slice): Positioned<Fact>[] {
    if (query.trim() !== '')
      return sliceOf(this.#search(query, 'begun', (slice.after ?? 0) + slice.limit, visibleIf(true)), slice)
    const sql = `SELECT ${COLUMNS} FROM facts WHERE ${visibleIf(true)} ${newestFirst('id')}`
    return this.#store.all<Fact>(sql, boundsOf(slice)).map(item => ({ position: item.id, item }))
  }

  get(id: number, { withPrivate = true } = {}): Fact | undefined {
    return this.#store.get(`SELECT ${COLUMNS} FROM facts WHERE id = ? AND ${visibleIf(withPrivate)}`, id)
  }

  /** A fact from another agent is only hidden, since that agent's next list would bring it back. */
  async remove(id: number): Promise<void> {
    const { source, state, text } = this.#find(id)
    const sql = source ? "UPDATE facts SET state = 'hidden' WHERE id = ?" : 'DELETE FROM facts WHERE id = ?'
    await this.#store.commit(() => {
      this.#store.run(sql, id)
      this.#eraseQuotes(text)
    })
    if (!source && state === 'shared') this.#sharedChanges.publish()
  }

  async share(id: number, shared: boolean): Promise<Fact> {
    const { source } = this.#find(id)
    if (source) throw new HerculesError('CONFLICT', texts.notOwn({ source }))
    await this.#store.commit(() => {
      this.#store.run('UPDATE facts SET state = ? WHERE id = ?', shared ? 'shared' : 'private', id)
      if (shared) this.#store.run('INSERT OR IGNORE INTO fact_sharing VALUES (1)')
      if (this.#count("source = '' AND state = 'shared'") <= MAX_SHARED_FACTS) return
      throw new HerculesError('CONFLICT', texts.manyShared({ count: MAX_SHARED_FACTS }))
    })
    this.#sharedChanges.publish()
    return this.#find(id)
  }

  /** This agent's own shared facts, or undefined if it never shared any and peers have none to delete. */
  shared(): string[] | undefined {
    if (!this.#store.get('SELECT ever FROM fact_sharing')) return undefined
    return this.#store
      .all<Fact>("SELECT text FROM facts WHERE source = '' AND state = 'shared'")
      .map(fact => fact.text)
  }

  /** The agents whose facts are held here. */
  sources(): string[] {
    return this.#store
      .all<{ source: string }>("SELECT DISTINCT source FROM facts WHERE source != ''")
      .map(row => row.source)
  }

  /** Replaces the facts that are held from the agent `source` with `facts`. */
  async mirror(source: string, facts: readonly string[]): Promise<void> {
    const rows = facts.map(text => this.#rowOf(text, `peer:${source}`, source, 'shared'))
    await this.#store.commit(() => {
      const sql = 'DELETE FROM facts WHERE source = ? AND text NOT IN (SELECT value FROM json_each(?))'
      this.#store.run(sql, source, JSON.stringify(facts))
      for (const row of rows) this.#store.run(INSERT, row)
    })
  }

  #rowOf(text: string, author: string, source: string, state: Fact['state']): object {
    const stems = wordsOf(text).map(rootOf).join(' ')
    return { ...this.#timeline.stamp(), author, text, source, state, stems }
  }

  #count(condition: string): number {
    return this.#store.get<{ n: number }>(`SELECT count(*) AS n FROM facts WHERE ${condition}`)?.n ?? 0
  }

  #find(id: number): Fact {
    const fact = this.get(id)
    if (fact) return fact
    throw new HerculesError('NOT_FOUND', texts.noSuchFact)
  }

  #search(query: string, fit: Fit, limit: number, visible: string): Fact[] {
    const words = soughtWordsOf(query).slice(0, MAX_QUERY_WORDS)
    if (words.length === 0) return []
    const terms = words.map(({ spellings, beginning }) => {
      // The words are quoted so that none is read as search syntax.
      const whole = spellings.map(roots => `"${roots.join(' ')}"`)
      return `(${[...whole, ...(beginning && fit !== 'whole' ? [`"${beginning}"*`] : [])].join(' OR ')})`
    })
    return this.#store.all(
      `SELECT ${COLUMNS} FROM fact_search JOIN facts ON id = fact_search.rowid
       WHERE fact_search MATCH ? AND ${visible} ORDER BY rank, id DESC LIMIT ?`,
      terms.join(fit === 'any' ? ' OR ' : ' AND '),
      limit,
    )
  }
}

function visibleIf(withPrivate: boolean): string {
  return withPrivate ? "state != 'hidden'" : "state = 'shared'"
}
