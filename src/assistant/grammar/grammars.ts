import type { Language } from '../../base/language.ts'
import { Grammar } from './grammar.ts'
import { tablesOf } from './sources.ts'

const LANGUAGES = [
  { script: /\p{Script=Latin}/u, grammar: whenNeeded('en') },
  { script: /\p{Script=Cyrillic}/u, grammar: whenNeeded('ru') },
]

/** Picks grammars by script. A text with both scripts gets both, as a name may be in another language. */
export function grammarsFor(text: string): Grammar[] {
  return LANGUAGES.filter(({ script }) => script.test(text)).map(({ grammar }) => grammar())
}

function whenNeeded(language: Language): () => Grammar {
  let grammar: Grammar | undefined
  return () => (grammar ??= new Grammar(tablesOf(language)))
}
