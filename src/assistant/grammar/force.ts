/**
 * What makes a sentence an order: a form that tells the agent to act, with more force than anything around it has
 * doubt. The grammar tags both. A "please" adds one to the force.
 *
 *     force 3   direct    an imperative: "turn it on"
 *           2   polite    a request put to the agent: "could you turn it on?"
 *           1   (no tag)  shorthand or an infinitive, put to nobody: "fan on", "включить насос"
 *           1   wished    "I want the fan on"
 *           0   hedged    it speaks of ability, permission, need or intention: "can we", "will you", "надо"
 *
 *     doubt 1   aside     small talk that fits a report as well: "oh, pump on"
 *           2   probing   it turns a request into a question: "can you start it manually?"
 *           3   offhand   it may be irony, a label or a musing: "yeah right", "task:", "…"
 *           4   curious   it announces a question: "just wondering"
 *
 * `tagged` marks a closing ", OK?", and `premise` a reason that comes first. They change what punctuation means.
 */
import type { Sentence } from './tokens.ts'

const FORCES = { hedged: 0, polite: 2, wished: 1, direct: 3 }
const DOUBTS = { aside: 1, probing: 2, offhand: 3, curious: 4 }

/** Tags of politeness and doubt. They may stand anywhere, even between a number and its unit. */
export const MANNERS: readonly unknown[] = ['please', ...Object.keys(DOUBTS)]

const TRAILS_OFF = /(\.\s?\.|…)[^\p{L}\d]*$/u
/** In Russian, a dash after a reason can mean "if": "сухо — поливай". */
const RUSSIAN_DASH = /[а-яё](\s*[–—]|\s+-)/i

export function isOrder(marks: readonly unknown[], sentence: Sentence): boolean {
  const [, form = 1] = Object.entries(FORCES).find(([tag]) => marks.includes(tag)) ?? []
  const doubts = Object.entries(DOUBTS).map(([tag, doubt]) => (marks.includes(tag) ? doubt : 0))
  const doubt = Math.max(...doubts, doubtInPunctuation(marks, sentence))
  return form + Number(marks.includes('please')) > doubt
}

/** One question mark may belong to a request, to a closing ", OK?" after an imperative, or to a "please". */
function doubtInPunctuation(marks: readonly unknown[], { text }: Sentence): number {
  const [, after, ...more] = text.split(/[?？]+/)
  const mayBeRule = marks.includes('premise') && RUSSIAN_DASH.test(text)
  if (after === undefined) return mayBeRule || TRAILS_OFF.test(text) ? DOUBTS.offhand : 0
  if (more.length > 0) return DOUBTS.curious
  if (marks.includes('polite')) return 0
  if (/\p{L}/u.test(after)) return DOUBTS.curious
  if (marks.includes('please')) return 0
  return marks.includes('tagged') ? DOUBTS.probing : DOUBTS.offhand
}
