import type { Language } from '../../base/language.ts'
import { Grammar } from './grammar.ts'
import { tablesOf } from './sources.ts'

const LANGUAGES = [
  { script: /\p{Script=Latin}/u, grammar: whenNeeded('en') },
  { script: /\p{Script=Cyrillic}/u, grammar: whenNeeded('ru') },
]

/** Both, if the text has both scripts: the names in a sentence need not be in its language. */
export function grammarsFor(text: string): Grammar[] {
  return LANGUAGES.filter(({ script }) => script.test(text)).map(({ grammar }) => grammar())
}

function whenNeeded(language: Language): () => Grammar {
  let grammar: Grammar | undefined
  return () => (grammar ??= new Grammar(tablesOf(language)))
}
