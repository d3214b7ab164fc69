/** The grammars as they are written. The build compiles them once, and puts `precompiled.ts` in this file's place. */
import type { Language } from '../../runtime/language.ts'
import * as english from './english/index.ts'
import { NAME_KINDS } from './grammar.ts'
import { compile, type Rules } from './pattern.ts'
import * as russian from './russian/index.ts'
import type { Tables } from './tables.ts'
import { tabulate } from './tabulate.ts'

/** The owner's names, a number in digits, any one word. */
const PHRASES = [...NAME_KINDS, 'digits', 'word']

/** What is the same in every language. Each language supplies the rules that these refer to. */
const SHARED: Rules = {
  fillers: '[<filler> [<filler> [<filler> [<filler>]]]]',
  sentence: `<lead>* (<preamble>* ([<framing>] <question> <question-end>
      | @switch <command> [@restated <restatement>]
      [<then-off>]) <postscript>* | @switch <brief>) <tail>* !<determiner> $`,
  // Dictation has no commas. Without one, a remark counts only beside a true imperative.
  preamble: `(<reason> [<therefore>] | <remark> (, | <therefore>) | <run-on-before> @if-direct | <goal> (,
      | <and> | @if-direct)) [<lead> [<lead>]]`,
  postscript: `[<tail>] ((, [<because>] | <because>) (<reason> | <remark>) | @run-on (<reason>
      | <run-on-after> @if-direct) | <purpose> | (, | <and>) <goal> | <rather-than> <output> @excluded)`,
  // "Fan: on", "lamp -> off".
  becomes: ': | = | > | = > | →',
  // With no verb, "pump on" is too easily part of something else: "I have the pump on".
  brief: `[(<reason> | <remark> | <goal>) (, [<therefore> | <thanks>] | <therefore>)
      | <plea>] <terse> [[<tail>] ((, [<because>] | <because>) (<reason> | <remark>) | <purpose>)
      | <late-plea> @run-on] [<then-off>]`,
  // Tried last. It cannot switch, so its words may come in any order, and any number.
  'loose-question': `<lead>* <preamble>* [<framing>] @if-asked (@read (<loose-reading>
      | @binary <loose-position>) | @state <loose-state>
      | @status <loose-status>) <question-end> <postscript>*
      <tail>* $`,
  'question-end': '[<rather-than> <channel> @excluded] [<wondering>]',
  note: '<lead>* <note-opening>',
  'note-end': '((<note-closing> | @obsolete <obsolete>) [<please>] [<thanks>] | , (<please> | <thanks>)) $',
}

export function tablesOf(language: Language): Tables {
  const parts = Object.values<Rules>({ en: english, ru: russian }[language])
  return tabulate(
    compile(
      parts.reduce((all, rules) => ({ ...all, ...rules }), SHARED),
      PHRASES,
    ),
  )
}
