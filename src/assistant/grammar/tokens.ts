import { fold } from '../../base/language.ts'

/** A word, a number or a symbol. A symbol is just a word that the grammar is unlikely to know. */
export interface Token {
  /** The token's text, normalised by `fold`. */
  readonly word: string
  /** A comma, a full stop or the like stands before the token. */
  readonly afterPause: boolean
  /** Where the token starts in the text. */
  readonly offset: number
}

export interface Sentence {
  readonly text: string
  readonly tokens: readonly Token[]
  /** The text has a question mark somewhere in it. */
  readonly asked: boolean
}

/** Longer texts are not parsed. */
export const MAX_LENGTH = 2000

const APOSTROPHE = "['’‘ʼ`´]"
const PIECES = [
  // A joint is the punctuation inside air.temperature, pump_2 and включи-ка.
  String.raw`(?<joint>(?<=\p{L})[._-](?=\p{L})|(?<=\p{L})[_-](?=\d)|(?<=\d)[._-](?=\p{L}))`,
  // Signs and separators stay with their digits, so -5, 5-10 and 6:30 are never read as 5 or 30.
  String.raw`(?:[-–—]\s?|\.)?\d+(?:[.,:–-]\d+)*`,
  // Smileys and garden emoji count as pauses. Others, such as ❌, ⏰ and 🤔, might change the meaning.
  String.raw`(?<pause>[,.;!?？…\n–—-]|:-?\)|\)|[🙏🙂😊😀😃😄😁👍👌👋🌱🌿🪴🍅🥒🌻🌷💧💦🚿💡🥵🥶💨❤💚☺][\u{FE0F}\u{1F3FB}-\u{1F3FF}]?)`,
  String.raw`(?<=\p{L})${APOSTROPHE}[sS](?!\p{L})`,
  String.raw`\p{L}[\p{L}\p{M}]*(?:${APOSTROPHE}(?![sS](?!\p{L}))\p{L}+)?`,
  String.raw`\S`,
]
const PIECE = new RegExp(PIECES.join('|'), 'gu')

export function tokenize(text: string): Sentence {
  const tokens: Token[] = []
  let afterPause = false
  for (const { 0: piece, index: offset, groups } of text.matchAll(PIECE)) {
    if (groups?.['pause'] !== undefined) afterPause = true
    else if (groups?.['joint'] === undefined) {
      tokens.push({ word: fold(piece.replace('´', "'")), afterPause, offset })
      afterPause = false
    }
  }
  return { text, tokens, asked: /[?？]/.test(text) }
}

export function wordsOf(text: string): string[] {
  return tokenize(text).tokens.map(token => token.word)
}

/** A comma before exactly three digits could be a thousands mark, so such a number is not read. */
export function numberIn(word: string): number | undefined {
  return /^(\d{1,6}|\d{0,6}\.\d+|\d{1,6},\d\d?)$/.test(word) ? Number(word.replace(',', '.')) : undefined
}
