import * as english from './english/index.ts'
import { createGrammar, type Grammar } from './grammar.ts'
import type { Rules } from './pattern.ts'
import * as russian from './russian/index.ts'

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

const LANGUAGES = [
  { script: /\p{Script=Latin}/u, grammar: whenNeeded(english) },
  { script: /\p{Script=Cyrillic}/u, grammar: whenNeeded(russian) },
]

/** Both, if the text has both scripts: the names in a sentence need not be in its language. */
export function grammarsFor(text: string): Grammar[] {
  return LANGUAGES.filter(({ script }) => script.test(text)).map(({ grammar }) => grammar())
}

function whenNeeded(parts: Readonly<Record<string, Rules>>): () => Grammar {
  let grammar: Grammar | undefined
  return () =>
    (grammar ??= createGrammar(Object.values(parts).reduce((all, rules) => ({ ...all, ...rules }), SHARED)))
}
