/** Dictation keeps every false start: "can you can you turn on the turn on the pump". */
import type { Sentence, Token } from './tokens.ts'

const RUN_LENGTHS = [1, 2, 3, 4, 5]

/** Removes words that are said twice running, if there are any. "Five five" may be 55, so it stays. */
export function withoutStutter(
  sentence: Sentence,
  isNumber: (word: string) => boolean,
): Sentence | undefined {
  const tokens: Token[] = []
  const endsTwice = (length: number): boolean =>
    tokens.length >= 2 * length &&
    tokens.slice(-length).every(({ word }, i) => word === tokens.at(i - 2 * length)?.word && !isNumber(word))
  for (const token of sentence.tokens) {
    tokens.push(token)
    tokens.length -= RUN_LENGTHS.find(endsTwice) ?? 0
  }
  return tokens.length < sentence.tokens.length ? { ...sentence, tokens } : undefined
}
