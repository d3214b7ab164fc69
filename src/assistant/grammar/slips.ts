/**
 * Corrects typing slips in the commonest words: two letters swapped, one doubled, or an inner one left out.
 * It also corrects a neighbouring key, but never in the first three letters or the last, because that is
 * where включи differs from выключи and from включил.
 */
import type { Sentence } from './tokens.ts'

const COMMON_WORDS = `the turn switch start stop open close shut please thanks pump heater lamp light lights
  valve water plants minutes seconds temperature humidity pressure moisture status what door soil running
  включи выключи отключи включить выключить отключить включите выключите запусти останови открой закрой перекрой
  пожалуйста спасибо насос вентилятор обогреватель лампу клапан минут секунд температура температуру
  влажность давление статус покажи сколько какая работает воздуха почвы`

/** Never corrected: real words, and ввключи, which may be выключи since в is next to ы on the keyboard. */
const NOT_SLIPS =
  'hater hearer vale stat pants plans stoop odor tanks ламу зарой отрой ввключи ввключить ввключите'.split(
    ' ',
  )

/** Common misspellings that the rules for typing slips do not cover. */
const MISSPELLINGS: Readonly<Record<string, string>> = {
  temperature: 'temprature tempature temperture tempreture temparature',
  humidity: 'humidty humidety humitidy',
  heater: 'heeter',
  light: 'lite',
  вентилятор: 'винтилятор вентелятор винтелятор',
  обогреватель: 'абогреватель обогриватель обагреватель обогревател',
  насос: 'носос насас',
  температура: 'темпиратура тимпература',
  влажность: 'влажнасть влажност',
}

const KEYBOARD = 'qwertyuiop asdfghjkl zxcvbnm йцукенгшщзхъ фывапролджэ ячсмитьбю'
const PREFIX_LENGTH = 3

/** Matches a letter that is drawn out, as in "pleeease". */
const DRAWL = /([a-zа-я])\1{2,}/g

let corrections: ReadonlyMap<string, string | undefined> | undefined

/** The sentence without its slips, if it has any. Words that `isKnown` are left alone. */
export function corrected(sentence: Sentence, isKnown: (word: string) => boolean): Sentence | undefined {
  const table = (corrections ??= indexCorrections())
  const tokens = sentence.tokens.map(token => {
    if (isKnown(token.word)) return token
    const word = table.get(token.word) ?? token.word.replace(DRAWL, '$1')
    return word === token.word ? token : { ...token, word }
  })
  return tokens.some((token, i) => token !== sentence.tokens[i]) ? { ...sentence, tokens } : undefined
}

/** Maps each slip to its word. A slip that could come from two words is not corrected. */
function indexCorrections(): Map<string, string | undefined> {
  const table = new Map<string, string | undefined>(NOT_SLIPS.map(word => [word, undefined]))
  for (const word of COMMON_WORDS.split(/\s+/)) {
    for (const slip of new Set([...slipsOf(word), ...(MISSPELLINGS[word]?.split(' ') ?? [])])) {
      table.set(slip, table.has(slip) ? undefined : word)
    }
  }
  return table
}

function slipsOf(word: string): string[] {
  return word.split('').flatMap((letter, i) => {
    const [before, after] = [word.slice(0, i), word.slice(i + 1)]
    const canDrop = word.length > 4 && before !== '' && after !== ''
    const neighbours = i >= PREFIX_LENGTH && after !== '' ? keysBeside(letter) : []
    return [
      before + letter + letter + after,
      before + after.charAt(0) + letter + after.slice(1),
      canDrop ? before + after : word,
      ...neighbours.map(key => before + key + after),
    ].filter(slip => slip !== word)
  })
}

function keysBeside(letter: string): string[] {
  const at = KEYBOARD.indexOf(letter)
  return [KEYBOARD.charAt(at - 1), KEYBOARD.charAt(at + 1)].filter(key => key.trim() !== '')
}
