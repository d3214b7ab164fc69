import { HerculesError } from '../runtime/errors.ts'
import { fold } from '../runtime/language.ts'
import { stem } from '../runtime/stem.ts'
import type { Store } from '../store/store.ts'
import type { Timeline } from '../store/timeline.ts'

export const MAX_FACT_LENGTH = 1000
const MAX_FACTS = 10_000
const MAX_QUERY_WORDS = 20
const SHORTEST_ROOT = 3

/** Words that say nothing about which fact is meant. */
const COMMON_WORDS = new Set(
  `a an the is are was were be been am do does did i we you it its s my our your me us of to in on at for about
   that this what when where which who how why and or with
   а и в во на о об обо про у к с со по за из для что это как где когда кто какой какая какое какие я мы ты мне
   меня нас мой моя мое мои наш наша наше наши ли же`.split(/\s+/),
)

export interface Fact {
  readonly id: number
  readonly text: string
  readonly at: number
}

/** What the owner asked the agent to remember. SQLite neither stems nor equates ё with е, so stems are indexed. */
export class Facts {
  readonly #store: Store
  readonly #timeline: Timeline

  constructor({ store, timeline }: { store: Store; timeline: Timeline }) {
    this.#store = store
    this.#timeline = timeline
    timeline.keepCorrect('facts')
  }

  async remember(text: string, author: string): Promise<void> {
    const row = { ...this.#timeline.stamp(), author, text, stems: wordsOf(text).map(rootOf).join(' ') }
    await this.#store.commit(() => {
      if ((this.#store.get<{ n: number }>('SELECT count(*) AS n FROM facts')?.n ?? 0) >= MAX_FACTS) {
        throw new HerculesError('MEMORY_FULL', `The agent holds ${MAX_FACTS} facts. Forget some first.`)
      }
      this.#store.run(
        'INSERT INTO facts (at, era, author, text, stems) VALUES (:at, :era, :author, :text, :stems) ON CONFLICT DO NOTHING',
        row,
      )
    })
  }

  /** Facts with every word of the query, or failing that with any. An empty query lists the newest. */
  recall(query: string, limit: number): Fact[] {
    if (query.trim() === '')
      return this.#store.all('SELECT id, text, at FROM facts ORDER BY id DESC LIMIT ?', limit)
    const exact = this.#search(query, 'AND', limit)
    return exact.length > 0 ? exact : this.#search(query, 'OR', limit)
  }

  /** Forgets the one fact that the query points to. If several fit, none is forgotten and all are returned. */
  async forget(query: string, limit: number): Promise<{ forgotten?: Fact; candidates: Fact[] }> {
    const candidates = this.#search(query, 'AND', limit)
    const wanted = wordsOf(query).join(' ')
    const verbatim = candidates.find(fact => wordsOf(fact.text).join(' ') === wanted)
    const forgotten = candidates.length === 1 ? candidates[0] : verbatim
    if (!forgotten) return { candidates }
    await this.#store.commit(() => this.#store.run('DELETE FROM facts WHERE id = ?', forgotten.id))
    return { forgotten, candidates: [] }
  }

  #search(query: string, operator: 'AND' | 'OR', limit: number): Fact[] {
    const words = wordsOf(query).filter(word => !COMMON_WORDS.has(word))
    if (words.length === 0) return []
    // Quoted, so that no word is read as search syntax.
    const terms = words.slice(0, MAX_QUERY_WORDS).map(word => `"${rootOf(word)}"`)
    return this.#store.all(
      `SELECT id, text, at FROM fact_search JOIN facts ON id = fact_search.rowid
       WHERE fact_search MATCH ? ORDER BY rank, id DESC LIMIT ?`,
      terms.join(` ${operator} `),
      limit,
    )
  }
}

/**
 * The stemmer takes some Russian nouns for verbs (клапан → клапа, but клапане → клапан) and does not know
 * vowels that drop (котёл, котла). Stemming until nothing changes, less that vowel, joins the forms again.
 */
function rootOf(word: string): string {
  const shorter = stem(word)
  if (shorter !== word && /\p{Script=Cyrillic}/u.test(word) && shorter.length > SHORTEST_ROOT)
    return rootOf(shorter)
  return shorter.replace(/(?<=.[бвгджзклмнпрстфхцчшщ])[ое](?=[клнрц]$)/, '')
}

function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{N}]+/gu) ?? []
}
