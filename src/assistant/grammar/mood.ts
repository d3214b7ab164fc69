/** Whether a sentence is an order, where the built-in grammar does not know what it is about. */
import { OUTPUT_KINDS } from '../../base/profile/profile.ts'
import { isOrder } from './force.ts'
import { grammarsFor } from './grammars.ts'
import { type Match, Matcher } from './match.ts'
import { isChange } from './meaning.ts'
import { MAX_WORDS } from './parses.ts'
import { type Devices, learnNames, type Names } from './phrases.ts'
import { PLACE_WORDS, SIDE_WORDS } from './thesaurus.ts'
import { MAX_LENGTH, numberIn, type Sentence, tokenize } from './tokens.ts'
import { createUnderstander } from './understand.ts'

/** Stand-in devices, with an output of each kind and the usual places, so that "fan off" is an order. */
const TYPICAL: Devices = {
  sensors: [],
  places: Object.keys({ ...PLACE_WORDS, ...SIDE_WORDS }),
  outputs: OUTPUT_KINDS.map(kind => ({ id: kind, kind, names: [], dimmable: true })),
}
let typical: { names: Names; understand: ReturnType<typeof createUnderstander> } | undefined

/**
 * Whether the whole text tells the agent to do something now, whatever that is: a verb of switching, a few words
 * for its object, and only such words around them as the built-in grammar allows.
 */
export function isPlainCommand(text: string): boolean {
  const utterance = new Utterance(text)
  return (
    utterance.verdict ?? (utterance.areOrders(utterance.matches('plain-order')) && utterance.isFreeOfDoubt)
  )
}

/** Whether the text begins as an order and has no word against it. What follows may still be anything. */
export function resemblesCommand(text: string): boolean {
  const utterance = new Utterance(text)
  return (
    utterance.verdict !== undefined ||
    (utterance.matches('order-opening').length > 0 && utterance.isFreeOfDoubt)
  )
}

/** Whether the text is phrased as an order, when a skill's trigger takes the place of the verb. */
export function isPutAsOrder(text: string): boolean {
  const utterance = new Utterance(text)
  const openings = utterance.matches('before-trigger')
  const end = Math.max(...openings.map(match => match.end))
  const longest = openings.filter(match => match.end === end)
  return utterance.verdict ?? (utterance.areOrders(longest) && !utterance.raises('not-meant'))
}

class Utterance {
  /** Whether the built-in grammar takes the text for an order, if it understands it as a change at all. */
  readonly verdict: boolean | undefined
  readonly #sentence: Sentence
  readonly #matchers: readonly Matcher[]

  constructor(whole: string) {
    const text = whole.length > MAX_LENGTH ? '' : whole
    typical ??= { names: learnNames(TYPICAL), understand: createUnderstander(TYPICAL) }
    const intent = typical.understand(text)
    this.verdict = intent && isChange(intent) ? !intent.unsure : undefined
    this.#sentence = tokenize(text)
    const { tokens } = this.#sentence
    const phrases = typical.names.phrasesIn(tokens.slice(0, MAX_WORDS))
    this.#matchers = grammarsFor(text).map(grammar => new Matcher(grammar, tokens, phrases))
  }

  /** Whether the text has no word of doubt, and no quote, symbol or other script that could mean anything. */
  get isFreeOfDoubt(): boolean {
    const isPlain = (word: string): boolean => /^[a-zа-я'%°]+$/.test(word) || numberIn(word) !== undefined
    return this.#sentence.tokens.every(({ word }) => isPlain(word)) && !this.raises('doubt')
  }

  matches(rule: string, at = 0): Match[] {
    return this.#matchers.flatMap(matcher => matcher.matches(rule, at))
  }

  /** Whether every reading of the text makes it an order. */
  areOrders(readings: readonly Match[]): boolean {
    const please = this.#matchers.some(matcher => matcher.occurs('please', 0)) ? ['please'] : []
    const isFirm = ({ marks }: Match): boolean =>
      (this.#sentence.asked || !marks.includes('if-asked')) && isOrder([...marks, ...please], this.#sentence)
    return readings.length > 0 && readings.every(isFirm)
  }

  /** Whether the rule fits anywhere outside a set phrase, such as "не мог бы ты" or "if you don't mind". */
  raises(rule: string): boolean {
    let excusedUntil = 0
    const found = this.#sentence.tokens.some((_, at) => {
      excusedUntil = Math.max(excusedUntil, ...this.matches('courtesy', at).map(match => match.end))
      return at >= excusedUntil && this.matches(rule, at).length > 0
    })
    return found || this.#matchers.some(matcher => matcher.gaveUp)
  }
}
