/** Words as a search compares them. */
import { fold } from './language.ts'
import { stem } from './stem.ts'

const LONGEST_WORD = 40
const SHORTEST_ROOT = 3
/** A beginning with fewer letters than this would match too many words. */
const SHORTEST_BEGINNING = 3

/** Words that say nothing about what is being looked for. */
const COMMON_WORDS = new Set(
  `a an the is are was were be been am do does did i we you it its s my our your me us of to in on at for about
   that this what when where which who how why and or with
   а и в во на о об обо про у к с со по за из для что это как где когда кто какой какая какое какие я мы ты мне
   меня нас мой моя мое мои наш наша наше наши ли же`.split(/\s+/),
)

/** The roots of a text's telling words, each once, in English and Russian. */
export function rootsOf(text: string): string[] {
  const words = [...new Set(wordsOf(text))].filter(
    word => word.length <= LONGEST_WORD && !COMMON_WORDS.has(word),
  )
  return [...new Set(words.map(rootOf))].filter(Boolean)
}

/**
 * The stemmer takes some Russian nouns for verbs (клапан → клапа, but клапане → клапан) and does not know
 * vowels that drop (котёл, котла). Stemming until nothing changes, less that vowel, joins the forms again.
 */
export function rootOf(word: string): string {
  const shorter = stem(word)
  if (shorter !== word && /\p{Script=Cyrillic}/u.test(word) && shorter.length > SHORTEST_ROOT)
    return rootOf(shorter)
  return shorter.replace(/(?<=.[бвгджзклмнпрстфхцчшщ])[ое](?=[клнрц]$)/, '')
}

/** A word of a query, and what it may stand for in a text. */
export interface SoughtWord {
  /** Each spelling is a sequence of roots, so that "wifi" finds "Wi-Fi", and the other way round. */
  readonly spellings: readonly (readonly string[])[]
  /** This is set for a word that may have been typed only in part. */
  readonly beginning: string | undefined
}

export function soughtWordsOf(query: string): SoughtWord[] {
  const typed = new Set(fold(query).match(/[\p{L}\p{N}]+(?:[-‐‑][\p{L}\p{N}]+)*/gu))
  return [...typed]
    .filter(word => !COMMON_WORDS.has(word))
    .map(word => {
      const letters = wordsOf(word).join('')
      const cuts = letters.length > LONGEST_WORD ? 0 : letters.length - 1
      const halves = Array.from({ length: cuts }, (_, at) => [
        letters.slice(0, at + 1),
        letters.slice(at + 1),
      ])
      return {
        spellings: [wordsOf(word), [letters], ...halves].map(words => words.map(rootOf)),
        beginning: letters.length >= SHORTEST_BEGINNING ? rootOf(letters) : undefined,
      }
    })
}

export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{N}]+/gu) ?? []
}
