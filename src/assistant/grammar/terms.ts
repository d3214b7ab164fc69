/** Reduces a name to terms, so that "температура воды" and "temperature of the water" come out the same. */
import { formsOf, isRussian, isRussianAdjective } from './inflect.ts'
import * as thesaurus from './thesaurus.ts'
import { numberIn, wordsOf } from './tokens.ts'

/** One of the owner's names. */
export interface Name {
  readonly terms: readonly string[]
  /** What the named thing is: a "fridge light" is a light, and so is "свет в холодильнике". */
  readonly head: string | undefined
  /** Whether these are exactly the name's words, in any grammatical case or number. */
  isSpelled(words: readonly string[]): boolean
}

export interface Lexicon {
  learn(name: string): Name
  /** Whether the word can be part of a name at all. */
  knows(word: string): boolean
  /** Returns undefined if a word is unknown, or if the words do not form a name. */
  termsOf(words: readonly string[]): readonly string[] | undefined
}

type Spelling = readonly ReadonlySet<string>[]

interface Synonyms {
  /** The spellings that begin with each word, longest first. */
  readonly byFirstWord: ReadonlyMap<string, readonly { readonly term: string; readonly spelling: Spelling }[]>
  readonly words: ReadonlySet<string>
}

const listed = (list: string): string[] => list.split(/,\s+/)
const LINKS = new Set(listed(thesaurus.LINK_WORDS))
const TIMES = new Set(listed(thesaurus.TIME_WORDS).flatMap(word => [...formsOf(word)]))
let builtIn: Synonyms | undefined

export function createLexicon(): Lexicon {
  const synonyms = (builtIn ??= indexSynonyms())
  /** Every form of the owner's own words. Their terms are quoted, to keep them apart from built-in ones. */
  const learned = new Map<string, string>()

  function read(
    words: readonly string[],
    ownTerm: (word: string) => string | undefined,
  ): (string | undefined)[] {
    const [first] = words
    if (first === undefined) return []
    const synonym = synonyms.byFirstWord.get(first)?.find(({ spelling }) => startsWith(words, spelling))
    const rest = read(words.slice(synonym?.spelling.length ?? 1), ownTerm)
    return LINKS.has(first) ? rest : [synonym?.term ?? ownTerm(first), ...rest]
  }

  function learnWord(word: string): string {
    const term = learned.get(word) ?? `"${word}"`
    for (const form of formsOf(word)) if (!learned.has(form)) learned.set(form, term)
    return term
  }

  return {
    learn(name) {
      const words = wordsOf(name)
      const spelling = words.map(formsOf)
      const termsIn = (part: readonly string[]): string[] =>
        read(part, learnWord).filter(term => term !== undefined)
      const core = termsIn(coreOf(words))
      return {
        terms: termsIn(words),
        head: isRussian(name) ? core[0] : core.at(-1),
        isSpelled: said => said.length === spelling.length && startsWith(said, spelling),
      }
    },
    knows: word => learned.has(word) || synonyms.words.has(word) || LINKS.has(word),
    termsOf(words) {
      if (!hangsTogether(words)) return undefined
      const terms = read(words, word => learned.get(word))
      return terms.every(term => term !== undefined) ? terms : undefined
    },
  }
}

function startsWith(words: readonly string[], spelling: Spelling): boolean {
  return spelling.every((forms, i) => forms.has(words[i] ?? ''))
}

/** Whether each linking word ("of", "in") joins two parts of a name, and precedes no number or time. */
function hangsTogether(words: readonly string[]): boolean {
  return words.every((word, i) => {
    const next = words[i + 1]
    // "The" may only follow a linking word, so that "light the lamp" is not taken for a name.
    if (word === 'the' && !LINKS.has(words[i - 1] ?? '')) return false
    return (
      !LINKS.has(word) || (i > 0 && next !== undefined && !TIMES.has(next) && numberIn(next) === undefined)
    )
  })
}

/** Returns the nouns before the first linking word, without labels such as the 2 in "pump 2". */
function coreOf(words: readonly string[]): string[] {
  const link = words.findIndex((word, i) => i > 0 && word !== "'s" && LINKS.has(word))
  return words
    .slice(0, link < 0 ? undefined : link)
    .filter(word => word.length > 1 && numberIn(word) === undefined && !isRussianAdjective(word))
}

function indexSynonyms(): Synonyms {
  const entries = thesaurus.SYNONYMS.flatMap(table => Object.entries<string>(table))
    .flatMap(([term, list]) => listed(list).map(phrase => ({ term, spelling: wordsOf(phrase).map(formsOf) })))
    .sort((a, b) => b.spelling.length - a.spelling.length)
  const byFirstWord = new Map<string, typeof entries>()
  const words = new Set<string>()
  for (const entry of entries) {
    const alone = [entry]
    for (const form of entry.spelling[0] ?? [])
      byFirstWord.set(form, byFirstWord.get(form)?.concat(alone) ?? alone)
    for (const forms of entry.spelling) for (const form of forms) words.add(form)
  }
  return { byFirstWord, words }
}
