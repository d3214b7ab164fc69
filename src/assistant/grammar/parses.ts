/**
 * What the grammar makes of a text. That depends on an agent only through where its names stand in the text,
 * so the many agents of a mesh share a few parses.
 */
import { declarations } from '../toolsets/index.ts'
import type { Grammar } from './grammar.ts'
import { grammarsFor } from './grammars.ts'
import type { Intent } from './intent.ts'
import { type Mark, Matcher, type Span } from './match.ts'
import { remembering } from './recent.ts'
import { corrected } from './slips.ts'
import { withoutStutter } from './stutter.ts'
import { numberIn, type Sentence, tokenize } from './tokens.ts'

/** The most words in a sentence that is parsed. Only a note, which holds free text, may be longer. */
export const MAX_WORDS = 40
const TEXTS_REMEMBERED = 8

export class Parses {
  readonly sentence: Sentence
  readonly #grammars: readonly Grammar[]
  /** The positions of tokens that the grammar lacks, which must therefore be part of a name. */
  readonly #strangers: readonly number[]
  readonly #readings = new Map<string, readonly (readonly Mark[])[]>()
  readonly #notes = new Map<string, Intent | undefined>()
  /** The parses of the text with its typing slips corrected, if it has any. */
  readonly corrected: Parses | undefined
  /** The parses of the text with its false starts removed, if it has any. */
  readonly fluent: Parses | undefined

  constructor(sentence: Sentence) {
    const grammars = grammarsFor(sentence.text)
    const isKnown = (word: string): boolean =>
      numberIn(word) !== undefined || grammars.some(grammar => grammar.knows(word))
    const better = corrected(sentence, isKnown)
    const isNumber = (word: string): boolean =>
      numberIn(word) !== undefined ||
      grammars.some(grammar => grammar.openedBy(word).has(grammar.rule('count')))
    const shorter = sentence.tokens.length > MAX_WORDS ? undefined : withoutStutter(sentence, isNumber)
    this.sentence = sentence
    this.#grammars = grammars
    this.#strangers = sentence.tokens.flatMap(({ word }, at) => (isKnown(word) ? [] : at))
    this.corrected = better && new Parses(better)
    this.fluent = shorter && new Parses(shorter)
  }

  /** Whether every word is in the grammar or in one of these names. If not, there is nothing to try. */
  isCovered(spans: readonly Span[]): boolean {
    return (
      this.sentence.tokens.length <= MAX_WORDS &&
      this.#strangers.every(at => spans.some(({ from, to }) => from <= at && at < to))
    )
  }

  /** The marks of each way in which the rule fits the whole text. */
  readings(rule: 'sentence' | 'loose-question', spans: readonly Span[]): readonly (readonly Mark[])[] {
    if (!this.isCovered(spans)) return []
    const key = rule + keyOf(spans)
    const readings =
      this.#readings.get(key) ??
      this.#match(spans, matcher => matcher.matches(rule, 0).map(match => match.marks))
    this.#readings.set(key, readings)
    return readings
  }

  note(spans: readonly Span[]): Intent | undefined {
    // Only places count as names in a note: it may be addressed to one, while devices in it are just words.
    const places = spans.filter(span => span.kind === 'place')
    const key = keyOf(places)
    if (!this.#notes.has(key)) {
      const notesIn = (matcher: Matcher): (Intent | undefined)[] =>
        declarations().map(({ freeText }) => freeText?.meaning(this.sentence, matcher))
      this.#notes.set(key, this.#match(places, notesIn).find(Boolean))
    }
    return this.#notes.get(key)
  }

  #match<Found>(spans: readonly Span[], find: (matcher: Matcher) => Found[]): Found[] {
    const matchers = this.#grammars.map(grammar => new Matcher(grammar, this.sentence.tokens, spans))
    const found = matchers.flatMap(find)
    return matchers.some(matcher => matcher.gaveUp) ? [] : found
  }
}

export const parsesOf = remembering(TEXTS_REMEMBERED, text => new Parses(tokenize(text)))

function keyOf(spans: readonly Span[]): string {
  return spans.map(({ kind, from, to }) => ` ${from} ${kind} ${to}`).join()
}
