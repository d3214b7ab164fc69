/** Sentence → tokens → names and other phrases → a match of the whole grammar → intent. */
import { isDeepStrictEqual } from 'node:util'
import { grammarsFor } from './grammars.ts'
import type { Intent } from './intent.ts'
import { createMatcher } from './match.ts'
import { meaningOf } from './meaning.ts'
import { noteIn } from './notes.ts'
import { type Devices, learnNames } from './phrases.ts'
import { MAX_LENGTH, tokenize } from './tokens.ts'

/** Gives an intent only when every word of the sentence is accounted for. */
export function createUnderstander(devices: Devices): (text: string) => Intent | undefined {
  const names = learnNames(devices)
  return text => {
    if (text.length > MAX_LENGTH) return undefined
    const sentence = tokenize(text)
    const phrases = names.phrasesIn(sentence.tokens)
    const matchers = grammarsFor(text).map(grammar => createMatcher(grammar, sentence.tokens, phrases))
    const intents = matchers
      .flatMap(matcher => matcher.matches('sentence', 0))
      .flatMap(({ marks }) => meaningOf(marks, sentence.asked, names) ?? [])
    return intents.length > 0
      ? settle(intents)
      : matchers.flatMap(matcher => noteIn(sentence, matcher) ?? [])[0]
  }
}

/** A sentence that can be read in two ways switches nothing. */
function settle(intents: readonly Intent[]): Intent | undefined {
  const [first] = intents
  if (intents.every(intent => isDeepStrictEqual(intent, first))) return first
  return intents.find(intent => intent.kind !== 'switch')
}
