/** A sentence is split into tokens, its names are found, and a match of the grammar gives its intent. */
import { isDeepStrictEqual } from 'node:util'
import { type Intent } from './intent.ts'
import { isChange, meaningOf } from './meaning.ts'
import { MAX_WORDS, type Parses, parsesOf } from './parses.ts'
import { type Devices, learnNames, type Names } from './phrases.ts'
import { remembering } from './recent.ts'
import { MAX_LENGTH } from './tokens.ts'

const SENTENCES_REMEMBERED = 16

/** Gives an intent only when every word of the sentence is accounted for. */
export function createUnderstander(devices: Devices): (text: string) => Intent | undefined {
  const names = learnNames(devices)
  const understand = remembering(SENTENCES_REMEMBERED, text => intentIn(parsesOf(text), names))
  return text => (text.length > MAX_LENGTH ? undefined : understand(text))
}

function intentIn(parses: Parses, names: Names): Intent | undefined {
  const { sentence } = parses
  const phrases = names.phrasesIn(sentence.tokens.slice(0, MAX_WORDS))
  const read = (rule: Parameters<Parses['readings']>[0]): Intent | undefined =>
    settle(
      parses.readings(rule, phrases).flatMap(marks => {
        const named = marks.map(mark => (typeof mark === 'object' ? (phrases[mark.span] ?? '') : mark))
        return meaningOf(named, sentence, names) ?? []
      }),
    )
  const strict = read('sentence')
  if (strict && !('unsure' in strict)) return strict
  // "Pump on?" may be an order, but a question that can be answered is the better guess.
  const intent = parses.note(phrases) ?? read('loose-question') ?? strict
  if (intent) return intent
  const mended = parses.isCovered(phrases) ? parses.fluent : parses.corrected
  return mended && intentIn(mended, names)
}

/** Picks one intent. Conflicting readings switch nothing, and one unsure reading makes the result unsure. */
function settle(intents: readonly Intent[]): Intent | undefined {
  const questions = intents.filter(intent => !isChange(intent))
  const other = questions.find(({ kind }) => kind !== 'unmeasured') ?? questions[0]
  if (other) return other
  const doubt = intents.some(intent => 'unsure' in intent) && ({ unsure: true } as const)
  const changes = intents.filter(isChange).map(change => ({ ...change, ...doubt }))
  const [first] = changes
  if (changes.every(change => isDeepStrictEqual(change, first))) return first
  return changes.find(change => change.kind === 'ambiguous')
}
