import * as english from './english/index.ts'
import { createGrammar, type Grammar, type Rules } from './pattern.ts'
import * as russian from './russian/index.ts'

/** What is the same in every language. Each language supplies the rules that these refer to. */
const SHARED: Rules = {
  fillers: '[<filler> [<filler> [<filler> [<filler>]]]]',
  sentence:
    '<lead>* (<preamble>* (<question> | @switch <command>) <postscript>* | @switch <brief>) <tail>* $',
  preamble: '(<reason> [<therefore>] | <remark> (, | <therefore>)) [<lead>]',
  postscript: '[<tail>] ([<because>] <reason> | (, [<because>] | <because>) <remark>)',
  // With no verb, "pump on" is too easily part of something else: "I have the pump on".
  brief: '[<reason> ,] <terse> [, <reason>]',
  note: '<lead>* <note-opening>',
  'note-end': '(<note-closing> [<please>] [<thanks>] | , (<please> | <thanks>)) $',
}

export const GRAMMARS: readonly Grammar[] = [english, russian].map(parts =>
  createGrammar(Object.values<Rules>(parts).reduce((all, rules) => ({ ...all, ...rules }), SHARED)),
)
