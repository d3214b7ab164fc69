/** Holds compiled rules, indexed by word, so that a sentence is tried only against rules that can fit. */
import { remembering } from './recent.ts'
import { KINDS, type Lists, type Tables } from './tables.ts'

/** The kinds of owner-given name. Code finds these in a sentence, since rules cannot list them. */
export const NAME_KINDS = ['output', 'plot', 'channel', 'measure', 'place', 'entity'] as const
const WORDS_REMEMBERED = 256

export type PatternId = number

export interface PatternSet {
  has(pattern: PatternId): boolean
}

/** One language's compiled rules. A `key` is a word, or a phrase written as `<output>`. */
export class Grammar {
  readonly #tables: Tables
  /** The patterns that can begin with a key. */
  readonly openedBy = remembering(WORDS_REMEMBERED, key => this.#openedBy(key))

  constructor(tables: Tables) {
    this.#tables = tables
  }

  rule(name: string): PatternId {
    const pattern = this.#tables.rules.get(name)
    if (pattern === undefined) throw new SyntaxError(`The grammar has no rule <${name}>`)
    return pattern
  }

  kindOf(pattern: PatternId): (typeof KINDS)[number] | undefined {
    return KINDS[this.#tables.kinds[pattern] ?? -1]
  }

  /** Only a phrase or a tag has a name. */
  nameOf(pattern: PatternId): string {
    return this.#tables.names.get(pattern) ?? ''
  }

  /** Folds the pattern's parts, in order, without making a list of them. */
  overParts<Result>(
    pattern: PatternId,
    first: Result,
    next: (soFar: Result, part: PatternId) => Result,
  ): Result {
    const { starts, items } = this.#tables.parts
    let result = first
    for (let at = starts[pattern] ?? 0; at < (starts[pattern + 1] ?? 0); at++)
      result = next(result, items[at] ?? 0)
    return result
  }

  /** Whether the pattern can match without taking a word. */
  isOptional(pattern: PatternId): boolean {
    return this.#tables.needs[pattern] === 0
  }

  knows(key: string): boolean {
    return this.#numberOf(key) >= 0
  }

  /** Returns the patterns that can match with only these keys. The rest, a majority, need not be tried. */
  sieve(keys: Iterable<string>): PatternSet {
    const { needs, neededBy, leaves } = this.#tables
    const missing = needs.slice()
    function supply(part: PatternId): void {
      const left = (missing[part] = (missing[part] ?? 0) - 1)
      if (left === 0) forEachIn(neededBy, part, supply)
    }
    for (const key of keys) forEachIn(leaves, this.#numberOf(key), supply)
    return { has: pattern => (missing[pattern] ?? 0) <= 0 }
  }

  #openedBy(key: string): PatternSet {
    const { kinds, begins, leaves } = this.#tables
    const bits = new Uint8Array((kinds.length >> 3) + 1)
    const has = (pattern: PatternId): boolean => ((bits[pattern >> 3] ?? 0) & (1 << (pattern & 7))) !== 0
    function open(pattern: PatternId): void {
      if (has(pattern)) return
      bits[pattern >> 3] = (bits[pattern >> 3] ?? 0) | (1 << (pattern & 7))
      forEachIn(begins, pattern, open)
    }
    forEachIn(leaves, this.#numberOf(key), open)
    return { has }
  }

  /** Finds the key's number by binary search, or -1 if the grammar lacks the key. */
  #numberOf(key: string): number {
    const { keys, keyStarts } = this.#tables
    for (let low = 0, high = keyStarts.length - 1; low < high;) {
      const middle = (low + high) >> 1
      const found = keys.slice(keyStarts[middle], keyStarts[middle + 1])
      if (found === key) return middle
      if (found < key) low = middle + 1
      else high = middle
    }
    return -1
  }
}

function forEachIn({ starts, items }: Lists, list: number, visit: (pattern: PatternId) => void): void {
  for (let at = starts[list] ?? 0; at < (starts[list + 1] ?? 0); at++) visit(items[at] ?? 0)
}
