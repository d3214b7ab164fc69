import * as english from './english/index.ts'
import { createGrammar, type Grammar, type Rules } from './pattern.ts'
import * as russian from './russian/index.ts'

/** What is the same in every language. Each language supplies the rules that these refer to. */
const SHARED: Rules = {
  fillers: '[<filler> [<filler> [<filler> [<filler>]]]]',
  sentence: '<lead>* (<question> | @switch <reason-before>* <command> <reason-after>*) <tail>* $',
  'reason-before': '<reason> [<therefore>] [<lead>]',
  'reason-after': '[<tail>] [<because>] <reason>',
  note: '<lead>* <note-opening>',
  'note-end': ', (<please> | <thanks>) $',
}

export const GRAMMARS: readonly Grammar[] = [english, russian].map(parts =>
  createGrammar(Object.values<Rules>(parts).reduce((all, rules) => ({ ...all, ...rules }), SHARED)),
)
