/** The grammars as they are written. The build compiles them once, and puts `precompiled.ts` in this file's place. */
import type { Language } from '../../base/language.ts'
import { declarations } from '../toolsets/index.ts'
import { english } from './english/index.ts'
import { NAME_KINDS } from './grammar.ts'
import { compile, merged, type Rules } from './pattern.ts'
import { russian } from './russian/index.ts'
import type { Tables } from './tables.ts'
import { tabulate } from './tabulate.ts'

/** The phrases that code finds for the rules: the owner's names, a number in digits, and any one word. */
const PHRASES = [...NAME_KINDS, 'digits', 'word']

/** The rules that all languages share. Each language supplies the rules that these refer to. */
const SHARED: Rules = {
  fillers: '[<filler> [<filler> [<filler> [<filler>]]]]',
  sentence: `<lead>* (<preamble>* ([<framing>] <question> <question-end>
      | @switch <command> [@restated <restatement>]
      [<then-off>]) <postscript>* | @switch <brief>) <tail>* !<determiner> $`,
  // Dictated text has no commas. Without a comma, a remark is accepted only beside a true imperative.
  preamble: `@premise (<reason> [<therefore>] | <loose-remark> (, | <therefore>) | <run-on-before> @if-direct | <goal> (,
      | <and> | @if-direct)) [<lead> [<lead>]]`,
  postscript: `[<tail>] ((, [<because>] | <because>) (<reason> | <loose-remark>) | @run-on (<reason>
      | <run-on-after> @if-direct) | <purpose> | (, | <and>) <goal> | <rather-than> <output> @excluded)`,
  // A remark adds doubt, since it may be a comment on the action: "включить обогреватель — дорого".
  'loose-remark': '(!!<reason> | !<reason> @aside) <remark>',
  // These symbols may join a name to a state: "fan: on", "lamp -> off".
  becomes: ': | = | > | = > | →',
  // Little may surround a verbless order, as it could be part of a statement: "I have the pump on".
  brief: `[(<reason> | <brief-remark> | <goal>) (, [<therefore> | <thanks>] | <therefore>)
      | <plea>] <terse> [[<tail>] ((, [<because>] | <because>) (<reason> | <brief-remark>) | <purpose>)
      | <late-plea> @run-on] [<then-off>]`,
  // A remark adds doubt only to "on", which may be a report. "Pump off, the floor is flooded" is urgent.
  'brief-remark': '<remark> @if-off | <loose-remark> @if-on',
  // mood.ts uses these rules for orders whose objects or verbs only a model or a skill package knows.
  'plain-order': `<before-order> <one-order> [(, | <and>) [<lead>] <one-order> [(, | <and>) <one-order>]]
      [<question-tag>] <postscript>* [<because> <word> <word>*] <tail>* $`,
  'order-opening': '<before-order> <any-verb>',
  'before-order': '<lead>* <preamble>*',
  // No other clause or phrase may follow the object, since it could be a condition: "in cold weather".
  'one-order': `<any-verb> [<any-object> [<and> <output>]] [<for> | !<for> <extent> @probing] [<if-you-like>]`,
  'any-word': '!, !<and> !<clause-word> <word>',
  doubt: '<negation> | <supposition> | <later> | <inquiry> | <not-meant>',
  'not-meant': '<musing> | <hearsay>',
  // This rule is tried last. A question cannot switch anything, so any order and number of words is safe.
  'loose-question': `<lead>* <preamble>* [<framing>] @if-asked <loosely-asked> <question-end> <postscript>*
      <tail>* $`,
  'question-end': '[<rather-than> <channel> @excluded] [<wondering>]',
}

export function tablesOf(language: Language): Tables {
  const ofLanguage = { en: english, ru: russian }[language]
  const ofToolsets = declarations().flatMap(({ sentences }) => [
    sentences?.shared ?? {},
    sentences?.[language] ?? {},
  ])
  return tabulate(compile(merged([SHARED, ...ofLanguage, ...ofToolsets]), PHRASES))
}
