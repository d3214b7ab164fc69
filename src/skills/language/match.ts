/** Finds every way in which a rule fits a sentence, trying each pattern once at each word. */
import type { Grammar, Pattern } from './pattern.ts'
import { numberIn, type Token } from './tokens.ts'

/** What a match picked up on its way: tags and numbers from the grammar, and whatever phrases carry. */
export type Mark<Found> = string | number | Found

export interface Match<Found> {
  /** The index of the first token after it. */
  readonly end: number
  readonly marks: readonly Mark<Found>[]
  /** Of two ways to read the same words, only the heavier is kept. */
  readonly weight: number
}

/** Phrases that code finds, such as device names, under the names by which rules refer to them. */
export type Phrases<Found> = Readonly<Record<string, (at: number) => readonly Match<Found>[]>>

export interface Matcher<Found> {
  matches(rule: string, at: number): readonly Match<Found>[]
  /** Whether the rule fits anywhere from this token on. */
  occurs(rule: string, from: number): boolean
}

type Step<Found> = (pattern: Pattern, at: number) => readonly Match<Found>[]

/** The grammar's rule `fillers` may stand before any word, any phrase and the end. */
export function createMatcher<Found extends object>(
  grammar: Grammar,
  tokens: readonly Token[],
  phrases: Phrases<Found>,
): Matcher<Found> {
  const upTo = (end: number, ...marks: Mark<Found>[]): Match<Found>[] => [{ end, marks, weight: 0 }]
  const found: Phrases<Found> = {
    ...phrases,
    word: at => (at < tokens.length ? upTo(at + 1) : []),
    digits: at => {
      const value = numberIn(tokens[at]?.word ?? '')
      return value === undefined ? [] : upTo(at + 1, value)
    },
  }

  function leaf(pattern: Pattern, at: number): readonly Match<Found>[] {
    if (pattern.is === 'word') return pattern.forms.has(tokens[at]?.word ?? '') ? upTo(at + 1) : []
    if (pattern.is === 'pause') return tokens[at]?.afterPause ? upTo(at) : []
    if (pattern.is !== 'rule') return at === tokens.length ? upTo(at) : []
    const phrase = found[pattern.name]
    if (!phrase) throw new SyntaxError(`The grammar has no rule <${pattern.name}>`)
    return phrase(at)
  }

  const isPossible = sieve(grammar, [...new Set(tokens.map(token => token.word))])

  function walker(atLeaf: Step<Found>): Step<Found> {
    const step: Step<Found> = (pattern, at) => (isPossible(pattern) ? attempt(pattern, at) : [])
    const attempt: Step<Found> = remembering((pattern, at) => {
      if (pattern.is === 'tag') return upTo(at, numberIn(pattern.name) ?? pattern.name)
      if (pattern.is === 'absence') return step(pattern.of, at).length === 0 ? upTo(at) : []
      if (pattern.is === 'choice') return best(pattern.parts.flatMap(part => step(part, at)))
      if (pattern.is === 'sequence')
        return pattern.parts.reduce((before, part) => extend(before, part, step), upTo(at))
      const rule = pattern.is === 'rule' ? grammar(pattern.name) : undefined
      return rule ? step(rule, at) : atLeaf(pattern, at)
    })
    return step
  }

  const fillers: Pattern = { is: 'rule', name: 'fillers' }
  const strictly = walker(leaf)
  const loosely = walker((pattern, at) => extend(strictly(fillers, at), pattern, leaf))
  const matches: Matcher<Found>['matches'] = (name, at) => loosely(grammar(name) ?? { is: 'rule', name }, at)
  return {
    matches,
    occurs: (rule, from) => tokens.some((_, at) => at >= from && matches(rule, at).length > 0),
  }
}

/** Most of the grammar needs a word that the sentence lacks, and need not be tried anywhere. */
function sieve(grammar: Grammar, words: readonly string[]): (pattern: Pattern) => boolean {
  const verdicts = new Map<Pattern, boolean>()
  function isPossible(pattern: Pattern | undefined): boolean {
    if (pattern?.is === 'word') return words.some(word => pattern.forms.has(word))
    if (pattern?.is === 'rule') return isPossible(grammar(pattern.name))
    if (pattern?.is !== 'sequence' && pattern?.is !== 'choice') return true
    const { is, parts } = pattern
    const verdict =
      verdicts.get(pattern) ?? (is === 'choice' ? parts.some(isPossible) : parts.every(isPossible))
    verdicts.set(pattern, verdict)
    return verdict
  }
  return isPossible
}

function remembering<Found>(step: Step<Found>): Step<Found> {
  const known = new Map<Pattern, (readonly Match<Found>[])[]>()
  return (pattern, at) => {
    const results = known.get(pattern) ?? []
    known.set(pattern, results)
    return (results[at] ??= step(pattern, at))
  }
}

function extend<Found>(starts: readonly Match<Found>[], pattern: Pattern, step: Step<Found>): Match<Found>[] {
  return best(
    starts.flatMap(start =>
      step(pattern, start.end).map(next => ({
        end: next.end,
        marks: joined(start.marks, next.marks),
        weight: start.weight + next.weight,
      })),
    ),
  )
}

/** A tag said twice running counts once, so that any number of pleases is one reading. */
function joined<Found>(
  first: readonly Mark<Found>[],
  second: readonly Mark<Found>[],
): readonly Mark<Found>[] {
  if (second.length === 0) return first
  const isRepeat = typeof second[0] === 'string' && second[0] === first.at(-1)
  return [...first, ...second.slice(isRepeat ? 1 : 0)]
}

/** The heaviest matches for each end, without repeats, in the grammar's order. */
function best<Found>(matches: Match<Found>[]): Match<Found>[] {
  if (matches.length < 2) return matches
  const heaviest = new Map<number, number>()
  for (const { end, weight } of matches) heaviest.set(end, Math.max(weight, heaviest.get(end) ?? 0))
  const kept = matches.filter(({ end, weight }) => weight === heaviest.get(end))
  return [...new Map(kept.map(match => [JSON.stringify([match.end, match.marks]), match])).values()]
}
