/** Compiled rules, indexed from the words upwards, so that a sentence touches only the part that it can fit. */
import { remembering } from './recent.ts'
import { compile, type Pattern, type Rules } from './pattern.ts'

/** What code finds in a sentence for the rules: the owner's names, a number in digits, any one word. */
export const NAME_KINDS = ['output', 'channel', 'measure', 'place'] as const
const PHRASES = [...NAME_KINDS, 'digits', 'word']
const WORDS_REMEMBERED = 256

/** A `key` is a word, or a phrase written as `<output>`. */
export interface Grammar {
  rule(name: string): Pattern
  knows(key: string): boolean
  /** The patterns that can begin with it. */
  openedBy(key: string): ReadonlySet<Pattern>
  /** Most patterns need a word that the sentence lacks, and need not be tried anywhere. */
  sieve(keys: Iterable<string>): (pattern: Pattern) => boolean
}

export function createGrammar(sources: Rules): Grammar {
  const { rules, patterns, leaves } = compile(sources, PHRASES)
  const begins = new Links(patterns)
  const neededBy = new Links(patterns)
  /** By id: how many of its parts must be possible. */
  const needs = new Int16Array(patterns.length)

  for (const pattern of patterns) {
    const { is, id, parts, isOptional } = pattern
    let isFirst = is !== 'absence'
    let needed = 0
    for (const part of parts) {
      if (isFirst) begins.add(part, pattern)
      isFirst &&= is === 'choice' || part.isOptional
      if (isOptional || part.isOptional) continue
      neededBy.add(part, pattern)
      needed++
    }
    if (!isOptional) needs[id] = is === 'sequence' ? needed : 1
  }

  return {
    rule(name) {
      const pattern = rules.get(name)
      if (!pattern) throw new SyntaxError(`The grammar has no rule <${name}>`)
      return pattern
    },
    knows: key => leaves.has(key),
    openedBy: remembering(WORDS_REMEMBERED, key => {
      const opened = new Set(leaves.get(key))
      for (const part of opened) begins.forEach(part, whole => opened.add(whole))
      return opened
    }),
    sieve(keys) {
      const missing = needs.slice()
      function supply(part: Pattern): void {
        const left = (missing[part.id] = (missing[part.id] ?? 0) - 1)
        if (left === 0) neededBy.forEach(part, supply)
      }
      for (const key of keys) leaves.get(key)?.forEach(supply)
      return ({ id }) => (missing[id] ?? 0) <= 0
    },
  }
}

/** From a part to the patterns that it is in. Thousands of small arrays would take megabytes, so these are chains. */
class Links {
  /** By id: the number of the part's latest link, counting from 1. */
  readonly #latest: Int32Array
  readonly #earlier: number[] = [0]
  readonly #wholes: (Pattern | undefined)[] = [undefined]

  constructor(patterns: readonly Pattern[]) {
    this.#latest = new Int32Array(patterns.length)
  }

  add({ id }: Pattern, whole: Pattern): void {
    this.#earlier.push(this.#latest[id] ?? 0)
    this.#latest[id] = this.#wholes.push(whole) - 1
  }

  forEach({ id }: Pattern, visit: (whole: Pattern) => void): void {
    for (let link = this.#latest[id] ?? 0; link > 0; link = this.#earlier[link] ?? 0) {
      const whole = this.#wholes[link]
      if (whole) visit(whole)
    }
  }
}
