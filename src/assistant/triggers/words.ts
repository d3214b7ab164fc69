/** The words of triggers and sentences, as the built-in grammar reads them. */
import type { Language } from '../../base/language.ts'
import { formsOf } from '../grammar/inflect.ts'
import { remembering } from '../grammar/recent.ts'
import { MAX_LENGTH, numberIn, tokenize } from '../grammar/tokens.ts'
import { createUnderstander } from '../grammar/understand.ts'

const FILLERS = ['the', 'please', 'kindly', 'pls', 'пожалуйста', 'плиз', 'ка', ':']
const REQUEST = /^(could|can|would|will) you /
const OPENING = /^(будь добра?|будьте добры) /
const THANKS = / (thanks|thank you|спасибо)$/
const ONE = /^(an?|one|1|од(ин|ну))$/

const ASK_FOR: Record<Language, string> = { en: 'turn on the xqz for', ru: 'включи xqz на' }
let understand: ReturnType<typeof createUnderstander> | undefined

export interface Said {
  readonly words: readonly string[]
  /** The sentence has a question mark, and is not a request such as "could you…?". */
  readonly isQuestion: boolean
}

/** Returns the text's folded words, without punctuation, "the" and "please". */
export function wordsIn(text: string): string[] {
  return tokenize(text)
    .tokens.map(({ word }) => word)
    .filter(word => !FILLERS.includes(word))
}

export function withoutCourtesy(words: readonly string[]): string[] {
  return words.join(' ').replace(REQUEST, '').replace(OPENING, '').replace(THANKS, '').split(' ')
}

/** The router tries one sentence against every peer in turn, so the last is remembered. */
export const hear = remembering(1, saidIn)

function saidIn(text: string): Said {
  const words = text.length > MAX_LENGTH ? [] : wordsIn(text)
  const [, ...afterMarks] = text.normalize('NFKC').split(/\?+/)
  const isRequest = REQUEST.test(words.join(' ')) && afterMarks.length === 1
  return { words: withoutCourtesy(words), isQuestion: afterMarks.length > 0 && !isRequest }
}

export function isFormOf(name: string, word: string): boolean {
  return formsOf(name).has(word)
}

export function readNumber([word = '', ...more]: readonly string[]): number | undefined {
  const size = more.length === 0 ? numberIn(word.replace(/^-/, '')) : undefined
  return size && word.startsWith('-') ? -size : size
}

/** Asks the built-in grammar, so that "half an hour" and "полминуты" mean the same in every skill. */
export function readDuration(words: readonly string[], language: Language): number | undefined {
  const ms = timeAskedIn(words, language)
  const gives = (part: readonly string[]): boolean => timeAskedIn(part, language) === ms
  // The grammar also lets through words beside a duration, as in "20 seconds for the cucumbers".
  const hasSpareWords = (): boolean =>
    words.some(
      (_, cut) =>
        cut > 0 &&
        (gives(words.slice(0, cut)) || (!(cut === 1 && ONE.test(words[0] ?? '')) && gives(words.slice(cut)))),
    )
  return ms === undefined || hasSpareWords() ? undefined : ms
}

function timeAskedIn(words: readonly string[], language: Language): number | undefined {
  understand ??= createUnderstander({
    sensors: [],
    outputs: [{ id: 'xqz', names: [], kind: 'switch', dimmable: false }],
  })
  const intent = understand(`${ASK_FOR[language]} ${words.join(' ')}`)
  return intent?.kind === 'switch' && intent.on ? intent.forMs : undefined
}
