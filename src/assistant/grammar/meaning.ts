/**
 * Turns the marks of a match into an intent, or into nothing where they make no sense together.
 * Besides kinds of intent, units, periods, quantities, purposes and abilities, the tags are:
 *
 *     off          the other way from on              if-off, if-on  only makes sense that way
 *     please       and the other tags of force.ts     if-polite      only a command with a "please"
 *     asking       a question, even with no "?"       if-asked       only counts as a question
 *     direct       a true imperative                  if-direct      only with one, or in a question
 *     timed        a duration; two make no sense      if-timed       only a command with one
 *     each         all that the last name fits        if-devices     only for an agent that has some
 *     everything   every output that may be off       run-on         a remark follows with no comma
 *     force        it overrules a stop rule           resume, unlock what to end, in place of a switch
 *     excluded     the last name is the one not meant restated       the same order follows in other words
 *     resumes      a start, or the end of a pause
 */
import { declarations } from '../toolsets/index.ts'
import { changeIn, type Order } from './change.ts'
import type { Intent } from './intent.ts'
import { isSpan, type Marks } from './marks.ts'
import type { Names } from './phrases.ts'
import { periodsIn, type Question } from './question.ts'
import type { Sentence } from './tokens.ts'

export function meaningOf(marks: Marks, sentence: Sentence, names: Names): Intent | undefined {
  const { asked } = sentence
  // Only a question mark, a "скажи" or an "или нет" makes a question of "насос работает".
  const isQuestion = asked || marks.includes('asking')
  if (marks.includes('if-asked') && !isQuestion) return undefined
  if (marks.includes('if-devices') && !names.hasDevices) return undefined
  // The last kind tag is the most specific, because the grammar first tags every command as `switch`.
  const kind = marks.findLast(mark => orderOf(mark) ?? questionOf(mark))
  const order = orderOf(kind)
  if (order) return changeIn(order, marks, sentence, names)
  // In "вода кончилась?" the words after the name are the question itself, not a separate remark.
  if (marks.includes('if-direct') && (!isQuestion || marks.includes('run-on'))) return undefined
  const [period, other] = periodsIn(marks)
  if (other || (period && 'lastMs' in period && !isSpan(period.lastMs))) return undefined
  return questionOf(kind)?.(marks, names, period)
}

/** Whether the intent is an order, or would be one if its name fitted only one thing. */
export function isChange({ kind }: Intent): boolean {
  return kind === 'ambiguous' || orderOf(kind) !== undefined
}

export function writes(intent: Intent): boolean {
  return isChange(intent) || declarations().some(({ freeText }) => freeText?.writing.includes(intent.kind))
}

function orderOf(tag: unknown): Order | undefined {
  return typeof tag === 'string' ? declarations().find(it => it.orders?.[tag])?.orders?.[tag] : undefined
}

function questionOf(tag: unknown): Question | undefined {
  return typeof tag === 'string'
    ? declarations().find(it => it.questions?.[tag])?.questions?.[tag]
    : undefined
}
