import { stemmer as english } from '@orama/stemmers/english'
import { stemmer as russian } from '@orama/stemmers/russian'

/** The part of a folded word that its inflections share: насосом → насос, watering → water. */
export function stem(word: string): string {
  return /\p{Script=Cyrillic}/u.test(word) ? russian(word) : english(word)
}
