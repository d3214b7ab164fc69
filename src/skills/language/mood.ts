import { GRAMMARS } from './grammars.ts'
import { createMatcher } from './match.ts'
import { MAX_LENGTH, numberIn, tokenize } from './tokens.ts'

const NO_NAMES = { place: () => [], output: () => [], channel: () => [] }

/**
 * Whether the text tells the agent to do something now, whatever that is. False for a question, a negation,
 * a condition, reported speech, a hypothesis, anything for later, and in doubt.
 */
export function isPlainCommand(text: string): boolean {
  if (text.length > MAX_LENGTH) return false
  const { tokens, asked } = tokenize(text)
  if (!tokens.every(({ word }) => /^[a-zа-я'%°]+$/.test(word) || numberIn(word) !== undefined)) return false
  const matchers = GRAMMARS.map(grammar => createMatcher(grammar, tokens, NO_NAMES))

  // Set phrases are blameless: the "не" of "не мог бы ты", the "if" of "if you don't mind".
  const courtesies = tokens.flatMap((_, at) =>
    matchers.flatMap(matcher => matcher.matches('courtesy', at).map(match => ({ ...match, at }))),
  )
  const isExcused = (i: number): boolean => courtesies.some(({ at, end }) => at <= i && i < end)
  const isDoubtful = (at: number): boolean =>
    matchers.some(matcher => matcher.matches('doubt', at).length > 0)
  if (tokens.some((_, at) => isDoubtful(at) && !isExcused(at))) return false

  // A request may end in a question mark, but only in one: "Could you turn it on? Is that wise?"
  const orders = matchers.flatMap(matcher => matcher.matches('plain-order', 0))
  if (!asked) return orders.length > 0
  const isRequest =
    orders.some(({ marks }) => marks.includes('polite')) ||
    (orders.length > 0 && matchers.some(matcher => matcher.occurs('question-tag', 0)))
  return isRequest && text.split(/\?+/).length === 2
}
