import { type Item, linkTo } from './protocol/item.ts'
import type { Clock } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import { boundsOf, newestFirst, type Positioned, type Slice, sliceOf } from '../../base/slice.ts'
import type { Store } from '../../base/store/store.ts'
import type { Audiences } from './audiences.ts'
import { rootsOf, type SoughtWord, soughtWordsOf } from '../../base/words.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from './texts.ts'

const MAX_QUERY_WORDS = 12
/** For each way of matching, only this many of the newest are ranked, so that a common word costs no more. */
const CANDIDATES = 100
/** Only this many common words are combined, since each can cost a walk of the whole index. */
const MAX_COMBINED = 4
const MAX_RECENT = 1000
const NAMED_AT_MOST = 5

export interface StoredItem {
  readonly item: Item
  readonly at: number
}

export interface Hit extends StoredItem {
  readonly score: number
}

export interface Search {
  readonly kind?: Item['kind'] | undefined
  /** With no words, the newest are listed. */
  readonly query: string
  /** Whether a word that no item has may match as a prefix, or in a spelling with a hyphen. */
  readonly loosely?: boolean
  readonly source?: string | undefined
  readonly topic?: string | undefined
  readonly limit: number
}

/** An item's words, for ranking it without reading it. */
export interface Entry {
  readonly seq: number
  readonly source: string
  readonly at: number
  readonly readers: string
  readonly terms: string
}

const ENTRY =
  'SELECT seq, source, at, readers, terms FROM garden_items WHERE seq IN (SELECT value FROM json_each(?))'

/** Returns 2 for a root in the title or topic, 1 for one in the text, and 0 otherwise. */
export function prominence({ terms }: Entry, root: string): number {
  if (!terms.includes(` ${root} `)) return 0
  return terms.includes(` head:${root} `) ? 2 : 1
}

/**
 * Keeps lessons and skills. The viewer's audiences are part of every query, and ranking does not use
 * SQLite's bm25, whose statistics span all rows: so no result, order or count depends on a hidden item.
 */
export class ItemStore {
  readonly #store: Store
  readonly #clock: Clock

  constructor({ store, clock }: Uses<'store' | 'clock'>) {
    this.#store = store
    this.#clock = clock
  }

  /** Call it only inside a store change. Putting the same again does not make it new. */
  put(item: Item, readers: Audiences): void {
    const { source_agent: source, id, kind } = item
    const json = JSON.stringify(item)
    if (JSON.stringify(this.get(source, id)) === json) return
    this.remove(source, id)
    const row = [source, id, kind, Math.round(this.#clock.now()), spaced(readers), termsOf(item), json]
    this.#store.run('INSERT INTO garden_items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)', ...row)
  }

  /** Call it only inside a store change. */
  remove(source: string, id: string): void {
    this.#store.run('DELETE FROM garden_items WHERE source = ? AND id = ?', source, id)
  }

  /** It does not check who may see the item. */
  get(source: string, id: string): Item | undefined {
    const sql = 'SELECT item FROM garden_items WHERE source = ? AND id = ?'
    const row = this.#store.get<{ item: string }>(sql, source, id)
    return row && (JSON.parse(row.item) as Item)
  }

  /** Hidden items are counted too. */
  sizeOf(source: string): number {
    const sql = 'SELECT count(*) AS n FROM garden_items WHERE source = ?'
    return this.#store.get<{ n: number }>(sql, source)?.n ?? 0
  }

  /** Finds what all `viewers` may see under `SOURCE/ID` or `ID`. A hidden item fails exactly as a missing one. */
  find(link: string, ...viewers: Audiences[]): Item {
    const [id, source = null] = link.normalize().split('/', 2).reverse()
    const sql =
      'SELECT seq, source, readers FROM garden_items WHERE id = :id AND source = coalesce(:source, source)'
    const rows = this.#store.all<Entry>(sql, { id, source: source?.toLowerCase() ?? null })
    const seen = rows.filter(row => viewers.every(audiences => admits(row, audiences)))
    const items = seen.slice(0, NAMED_AT_MOST).flatMap(row => this.read(row)?.item ?? [])
    if (items.length > 1)
      throw new HerculesError('CONFLICT', `Several have this id. Name one: ${items.map(linkTo).join(', ')}.`)
    if (items[0]) return items[0]
    throw new HerculesError('NOT_FOUND', texts.noItem)
  }

  counts(audiences: Audiences): Map<string, Record<Item['kind'], number>> {
    const counts = new Map<string, Record<Item['kind'], number>>()
    const groups = this.#store.all<Entry & { kind: Item['kind']; n: number }>(
      'SELECT source, kind, readers, count(*) AS n FROM garden_items GROUP BY source, kind, readers',
    )
    for (const { source, kind, n } of groups.filter(group => admits(group, audiences))) {
      const count = counts.get(source) ?? { lesson: 0, skill: 0 }
      counts.set(source, { ...count, [kind]: count[kind] + n })
    }
    return counts
  }

  /** Best first: more of the query's words, rarer ones, and those in the title or topic; then the newer. */
  search({ kind, query, loosely, source, topic = '', limit }: Search, audiences: Audiences): Hit[] {
    const topics = rootsOf(topic).slice(0, MAX_QUERY_WORDS)
    const scope = [...(source ? [`by:${source}`] : []), ...topics.map(root => `topic:${root}`)]
    const having = (terms: readonly string[]): number[] =>
      this.#newest([...scope, ...terms], audiences, CANDIDATES, kind)
    const sought = loosely ? soughtWordsOf(query).slice(0, MAX_QUERY_WORDS) : []
    const meant = sought.flatMap(word => this.#rootsMeant(word, having))
    const roots = [
      ...new Set([...rootsOf(query).slice(0, MAX_QUERY_WORDS), ...meant.slice(0, MAX_QUERY_WORDS)]),
    ]
    if ((roots.length === 0 && query.trim()) || (topics.length === 0 && topic.trim())) return []

    const words = roots.map(root => ({ root, found: having([root]) }))
    const newest = this.#entries(roots.length === 0 ? having([]) : words.flatMap(({ found }) => found))
    // All items with a rare word are found already. For common words the best may be too old to be found.
    const common = leastCommon(
      words.filter(({ found }) => found.length === CANDIDATES).map(({ root }) => root),
      newest,
    )
    const older = [
      ...(common.length > 0 ? having(common.map(root => `head:${root}`)) : []),
      ...(common.length > 1 ? having(common) : []),
    ].filter(seq => !newest.some(entry => entry.seq === seq))
    const rarity = (found: number): number => Math.log(1 + (2 * CANDIDATES) / Math.max(1, found))
    const scoreOf = (entry: Entry): number =>
      words.reduce(
        (sum, { root, found }) => sum + Math.sqrt(prominence(entry, root)) * rarity(found.length),
        0,
      )
    return [...newest, ...this.#entries(older)]
      .map(entry => ({ ...entry, score: scoreOf(entry) }))
      .sort((a, b) => b.score - a.score || b.seq - a.seq)
      .slice(0, limit)
      .flatMap(entry => {
        const stored = this.read(entry)
        return stored ? [{ ...stored, score: entry.score }] : []
      })
  }

  /** A page of the newest, or of what a search finds. */
  slice(kind: Item['kind'], query: string, audiences: Audiences, slice: Slice): Positioned<Hit>[] {
    if (query.trim())
      return sliceOf(
        this.search({ kind, query, loosely: true, limit: (slice.after ?? 0) + slice.limit }, audiences),
        slice,
      )
    const sql = `SELECT seq, item, at FROM garden_items WHERE kind = :kind
      AND EXISTS (SELECT 1 FROM json_each(:audiences) WHERE instr(readers, ' ' || value || ' ')) ${newestFirst('seq')}`
    return this.#store
      .all<{ seq: number; item: string; at: number }>(sql, {
        kind,
        audiences: JSON.stringify(audiences),
        ...boundsOf(slice),
      })
      .map(({ seq, item, at }) => ({ position: seq, item: { item: JSON.parse(item) as Item, at, score: 0 } }))
  }

  recent(audiences: Audiences, since: number): Entry[] {
    return this.#entries(this.#newest([], audiences, MAX_RECENT)).filter(({ at }) => at >= since)
  }

  read({ seq }: Entry): StoredItem | undefined {
    const sql = 'SELECT item, at FROM garden_items WHERE seq = ?'
    const row = this.#store.get<{ item: string; at: number }>(sql, seq)
    return row && { item: JSON.parse(row.item) as Item, at: row.at }
  }

  /** The roots of the first spelling that some item has, or else those that begin with the word. */
  #rootsMeant(
    { spellings, beginning }: SoughtWord,
    having: (terms: readonly string[]) => number[],
  ): readonly string[] {
    const spelled = spellings.find(roots =>
      this.#entries(having(roots)).some(({ terms }) => terms.includes(spaced(roots))),
    )
    if (spelled || !beginning) return spelled ?? []
    const terms = this.#entries(having([`${beginning}*`])).flatMap(entry => entry.terms.split(' '))
    return [...new Set(terms)].filter(term => term.startsWith(beginning) && !term.includes(':'))
  }

  #entries(seqs: readonly number[]): Entry[] {
    return this.#store.all(ENTRY, JSON.stringify(seqs))
  }

  #newest(terms: readonly string[], audiences: Audiences, limit: number, kind?: Item['kind']): number[] {
    // Terms are quoted so that none is read as search syntax. Only a prefix's star stays outside.
    const quoted = (term: string): string => `"${term}"`.replace(/\*"$/, '"*')
    const match = [...terms.map(quoted), `(${audiences.map(quoted).join(' OR ')})`].join(' AND ')
    // Nearly all items are lessons, so excluding skills is cheaper than matching a term for lessons.
    const ofKind = kind ? `(${match}) ${kind === 'skill' ? 'AND' : 'NOT'} "is:skill"` : match
    const sql =
      'SELECT rowid AS seq FROM garden_search WHERE garden_search MATCH ? ORDER BY rowid DESC LIMIT ?'
    return this.#store.all<{ seq: number }>(sql, ofKind, limit).map(({ seq }) => seq)
  }
}

function leastCommon(roots: readonly string[], sample: readonly Entry[]): string[] {
  return roots
    .map(root => ({ root, count: sample.filter(entry => prominence(entry, root) > 0).length }))
    .sort((a, b) => a.count - b.count)
    .slice(0, MAX_COMBINED)
    .map(({ root }) => root)
}

function admits({ readers }: Entry, audiences: Audiences): boolean {
  return audiences.some(audience => readers.includes(` ${audience} `))
}

/** No word holds a colon, so no text can pose as an audience or a filter. */
function termsOf({ kind, id, source_agent, title, topic, text }: Item): string {
  const head = rootsOf(`${title} ${topic}`)
  return spaced([
    ...(kind === 'skill' ? ['is:skill'] : []),
    `by:${source_agent}`,
    ...rootsOf(topic).map(root => `topic:${root}`),
    ...head.map(root => `head:${root}`),
    ...new Set([...head, ...rootsOf(`${id} ${text}`)]),
  ])
}

function spaced(terms: readonly string[]): string {
  return ` ${terms.join(' ')} `
}
