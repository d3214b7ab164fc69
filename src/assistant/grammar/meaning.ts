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
import { changeIn } from './change.ts'
import type { Intent } from './intent.ts'
import { type Marks, tagAmong } from './marks.ts'
import type { Names } from './phrases.ts'
import { questionIn } from './question.ts'
import type { Sentence } from './tokens.ts'

export function meaningOf(marks: Marks, sentence: Sentence, names: Names): Intent | undefined {
  const { asked } = sentence
  // Only a question mark, a "скажи" or an "или нет" makes a question of "насос работает".
  const isQuestion = asked || marks.includes('asking')
  if (marks.includes('if-asked') && !isQuestion) return undefined
  if (marks.includes('if-devices') && !names.hasDevices) return undefined
  if (tagAmong(marks, ['switch', 'acknowledge'])) return changeIn(marks, sentence, names)
  // In "вода кончилась?" the words after the name are the question, and no remark beside it.
  if (marks.includes('if-direct') && (!isQuestion || marks.includes('run-on'))) return undefined
  return questionIn(marks, names)
}
