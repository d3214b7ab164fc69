/** Finds every way in which a rule fits a sentence, trying each pattern once at each word. */
import type { Grammar, NAME_KINDS, PatternId, PatternSet } from './grammar.ts'
import { numberIn, type Token } from './tokens.ts'

/** A run of words that is one of the owner's names. The grammar needs only its kind and position. */
export interface Span {
  readonly kind: (typeof NAME_KINDS)[number]
  readonly from: number
  readonly to: number
}

/** What a match picked up on its way: tags, numbers, and names as indices into the spans. */
export type Mark = string | number | { readonly span: number }

export interface Match {
  /** The index of the first token after the match. */
  readonly end: number
  readonly marks: readonly Mark[]
  /** Of two ways to read the same words, only the heavier is kept: one long name outweighs two short ones. */
  readonly weight: number
}

/** This bound keeps a text with very many possible readings from blocking the event loop. */
const MAX_STEPS = 40_000
const NONE: readonly never[] = []

/** Matches rules to a sentence. The rule `fillers` may match before any word or phrase, and at the end. */
export class Matcher {
  readonly #grammar: Grammar
  readonly #tokens: readonly Token[]
  readonly #spans: readonly Span[]
  readonly #possible: PatternSet
  /** For each token, its word and the phrases that start at it. */
  readonly #keys: readonly (readonly string[])[]
  /** Both arrays are indexed by token position. */
  readonly #places: Place[] = []
  readonly #placesAmidFillers: Place[] = []
  #steps = 0

  constructor(grammar: Grammar, tokens: readonly Token[], spans: readonly Span[]) {
    const keys = tokens.map(({ word }) => [
      word,
      '<word>',
      ...(numberIn(word) === undefined ? [] : ['<digits>']),
    ])
    for (const { kind, from } of spans) keys[from]?.push(`<${kind}>`)
    this.#grammar = grammar
    this.#tokens = tokens
    this.#spans = spans
    this.#keys = keys
    this.#possible = grammar.sieve(new Set(keys.flat()))
  }

  /** Whether the step limit was passed. If so, matches may be missing and the results must not be used. */
  get gaveUp(): boolean {
    return this.#steps > MAX_STEPS
  }

  matches(rule: string, at: number): readonly Match[] {
    return this.#step(this.#grammar.rule(rule), at, true)
  }

  /** Whether the rule fits anywhere from this token on. */
  occurs(rule: string, from: number): boolean {
    return this.#tokens.some((_, at) => at >= from && this.matches(rule, at).length > 0)
  }

  #step(pattern: PatternId, at: number, amidFillers: boolean): readonly Match[] {
    if (!this.#possible.has(pattern) || this.gaveUp) return NONE
    const place = this.#place(at, amidFillers)
    if (!this.#grammar.isOptional(pattern) && !place.opened.some(opened => opened.has(pattern))) return NONE
    let matches = place.known.get(pattern)
    if (!matches) {
      this.#steps++
      matches = this.#attempt(pattern, place, amidFillers)
      place.known.set(pattern, matches)
    }
    return matches
  }

  #place(at: number, amidFillers: boolean): Place {
    const places = amidFillers ? this.#placesAmidFillers : this.#places
    const known = places[at]
    if (known) return known
    const here = upTo(at)
    const skips = amidFillers ? this.#step(this.#grammar.rule('fillers'), at, false) : here
    const keys = new Set(skips.flatMap(({ end }) => this.#keys[end] ?? NONE))
    const opened = [...keys].filter(key => this.#grammar.knows(key)).map(key => this.#grammar.openedBy(key))
    return (places[at] = { at, here, skips, opened, known: new Map() })
  }

  #attempt(pattern: PatternId, { at, here, skips }: Place, amidFillers: boolean): readonly Match[] {
    const grammar = this.#grammar
    switch (grammar.kindOf(pattern)) {
      case 'tag': {
        const name = grammar.nameOf(pattern)
        return upTo(at, numberIn(name) ?? name)
      }
      case 'absence':
        return grammar.overParts(pattern, here, (_, part) =>
          this.#step(part, at, amidFillers).length > 0 ? NONE : here,
        )
      case 'choice':
        return grammar.overParts<readonly Match[]>(pattern, NONE, (matches, part) =>
          this.#merge(matches, this.#step(part, at, amidFillers)),
        )
      case 'sequence':
        return grammar.overParts(pattern, here, (matches, part) => this.#extend(matches, part, amidFillers))
      default:
        return amidFillers ? this.#extend(skips, pattern, false) : this.#leaf(pattern, at)
    }
  }

  /** Matches a leaf pattern. A word or a phrase is tried only if the token is known to start it. */
  #leaf(pattern: PatternId, at: number): readonly Match[] {
    const [is, name] = [this.#grammar.kindOf(pattern), this.#grammar.nameOf(pattern)]
    const token = this.#tokens[at]
    if (is === 'end') return token ? NONE : upTo(at)
    if (is === 'pause') return token?.afterPause ? upTo(at) : NONE
    if (is === 'word' || name === 'word') return upTo(at + 1)
    if (name === 'digits') return upTo(at + 1, numberIn(token?.word ?? '') ?? 0)
    return this.#spans.flatMap(({ kind, from, to }, span) =>
      kind === name && from === at
        ? { end: to, marks: kind === 'place' ? NONE : [{ span }], weight: (to - from) ** 2 }
        : NONE,
    )
  }

  #extend(starts: readonly Match[], pattern: PatternId, amidFillers: boolean): readonly Match[] {
    let matches: readonly Match[] = NONE
    for (const start of starts) {
      const rest = this.#step(pattern, start.end, amidFillers)
      const addsNothing = start.marks.length === 0 && start.weight === 0
      matches = this.#merge(
        matches,
        addsNothing || rest.length === 0 ? rest : rest.map(next => joined(start, next)),
      )
    }
    return matches
  }

  /** Keeps the heaviest matches for each end position, without repeats, in the grammar's order. */
  #merge(first: readonly Match[], second: readonly Match[]): readonly Match[] {
    if (first.length === 0 || second.length === 0) return first.length === 0 ? second : first
    this.#steps += (first.length * second.length) / 4
    if (this.gaveUp) return NONE
    const merged = first.filter(a => !second.some(b => outweighs(b, a)))
    for (const b of second) if (!first.some(a => outweighs(a, b) || isSame(a, b))) merged.push(b)
    return merged
  }
}

/** What is known about one position in the sentence. */
interface Place {
  readonly at: number
  /** The empty match at this position. */
  readonly here: readonly Match[]
  /** The ways to get past the fillers that stand here. */
  readonly skips: readonly Match[]
  /** The patterns that can begin here. */
  readonly opened: readonly PatternSet[]
  readonly known: Map<PatternId, readonly Match[]>
}

function upTo(end: number, mark?: Mark): readonly Match[] {
  return [{ end, marks: mark === undefined ? NONE : [mark], weight: 0 }]
}

/** Joins two matches. A tag repeated at the join counts once, so "please please" adds no new reading. */
function joined(first: Match, { end, marks, weight }: Match): Match {
  const isRepeat = typeof marks[0] === 'string' && marks[0] === first.marks.at(-1)
  const added = isRepeat ? marks.slice(1) : marks
  return {
    end,
    marks: added.length === 0 ? first.marks : first.marks.concat(added),
    weight: first.weight + weight,
  }
}

function outweighs(a: Match, b: Match): boolean {
  return a.end === b.end && a.weight > b.weight
}

function isSame(a: Match, b: Match): boolean {
  return (
    a.end === b.end && a.marks.length === b.marks.length && a.marks.every((mark, i) => mark === b.marks[i])
  )
}
