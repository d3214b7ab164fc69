import * as english from './english/index.ts'
import { createGrammar, type Grammar, type Rules } from './pattern.ts'
import * as russian from './russian/index.ts'

/** What is the same in every language. Each language supplies the rules that these refer to. */
const SHARED: Rules = {
  fillers: '[<filler> [<filler> [<filler> [<filler>]]]]',
  sentence: `<lead>* (<preamble>* (<question> | @switch <command>) <postscript>* | @switch <brief>) <tail>*
      !<determiner> $`,
  preamble: '(<reason> [<therefore>] | <remark> (, | <therefore>)) [<lead>]',
  postscript: '[<tail>] ([<because>] <reason> | (, [<because>] | <because>) <remark>)',
  // With no verb, "pump on" is too easily part of something else: "I have the pump on".
  brief: '[(<reason> | <remark>) ,] <terse> [, <reason>]',
  note: '<lead>* <note-opening>',
  'note-end': '(<note-closing> [<please>] [<thanks>] | , (<please> | <thanks>)) $',
}

const LANGUAGES = [
  { script: /\p{Script=Latin}/u, grammar: grammarOf(english) },
  { script: /\p{Script=Cyrillic}/u, grammar: grammarOf(russian) },
]

/** Both, if the text has both scripts: the names in a sentence need not be in its language. */
export function grammarsFor(text: string): Grammar[] {
  return LANGUAGES.filter(({ script }) => script.test(text)).map(({ grammar }) => grammar)
}

function grammarOf(parts: Readonly<Record<string, Rules>>): Grammar {
  return createGrammar(Object.values(parts).reduce((all, rules) => ({ ...all, ...rules }), SHARED))
}
