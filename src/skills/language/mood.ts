import { OUTPUT_KINDS } from '../../profile/profile.ts'
import { grammarsFor } from './grammars.ts'
import type { Intent } from './intent.ts'
import { Matcher } from './match.ts'
import { MAX_WORDS } from './parses.ts'
import { type Devices, learnNames, type Names } from './phrases.ts'
import { MAX_LENGTH, numberIn, type Sentence, tokenize } from './tokens.ts'
import { createUnderstander } from './understand.ts'

type Matchers = readonly Matcher[]

/** One output of each kind, so that "fan off" is seen to be an order. */
const TYPICAL: Devices = {
  sensors: [],
  outputs: OUTPUT_KINDS.map(kind => ({ id: kind, kind, names: [], dimmable: true })),
}
let typical: { names: Names; understand: (text: string) => Intent | undefined } | undefined

/**
 * Whether the text tells the agent to do something now, whatever that is. False for a question, a negation,
 * a condition, reported speech, a hypothesis, anything for later, and in doubt.
 */
export function isPlainCommand(text: string): boolean {
  if (text.length > MAX_LENGTH) return false
  typical ??= { names: learnNames(TYPICAL), understand: createUnderstander(TYPICAL) }
  const kind = typical.understand(text)?.kind
  if (kind === 'switch' || kind === 'ambiguous') return true
  const sentence = tokenize(text)
  const phrases = typical.names.phrasesIn(sentence.tokens.slice(0, MAX_WORDS))
  const matchers = grammarsFor(text).map(grammar => new Matcher(grammar, sentence.tokens, phrases))
  const isOrder = opensWithOrder(sentence, matchers) && !raisesDoubt(sentence, matchers)
  return isOrder && !matchers.some(matcher => matcher.gaveUp)
}

function opensWithOrder({ text, asked }: Sentence, matchers: Matchers): boolean {
  const orders = matchers.flatMap(matcher => matcher.matches('plain-order', 0))
  if (!asked) return orders.some(({ marks }) => !marks.includes('if-asked'))
  if (orders.length === 0) return false
  const isRequest =
    orders.some(({ marks }) => marks.includes('polite')) ||
    matchers.some(matcher => matcher.occurs('question-tag', 0))
  // A request may have a question mark, but only one: "Could you turn it on? Would that be wise?"
  return isRequest && text.split(/[?？]+/).length === 2
}

function raisesDoubt({ tokens }: Sentence, matchers: Matchers): boolean {
  const endsOf = (rule: string, at: number): number[] =>
    matchers.flatMap(matcher => matcher.matches(rule, at)).map(match => match.end)
  // Set phrases are blameless: the "не" of "не мог бы ты", the "if" of "if you don't mind".
  let excusedUntil = 0
  return tokens.some(({ word }, at) => {
    excusedUntil = Math.max(excusedUntil, ...endsOf('courtesy', at))
    const isPlainWord = /^[a-zа-я'%°]+$/.test(word) || numberIn(word) !== undefined
    return !isPlainWord || (at >= excusedUntil && endsOf('doubt', at).length > 0)
  })
}
