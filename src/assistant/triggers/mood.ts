/** Checks that the triggers of a skill that switches are plain orders, which makes exact matches safe. */
import type { Wording } from './trigger.ts'
import { texts } from './texts.ts'
import type { Message } from '../../base/messages.ts'

/** Finds any of these comma-separated patterns, as whole words. */
export const anyOf = (phrases: string): RegExp =>
  new RegExp(`(?<!\\S)(${phrases.replace(/,\s+/g, '|')})(?!\\S)`)

/** Patterns that make a wording doubtful. `#` stands for a number, or for a slot that takes one. */
const DOUBTS = {
  question: anyOf(`^(is|are|was|were|does|did|do (i|we|you)|has|have|should|shall|can|could|may|will|would),
    why, what, how, who, which, where, whether, ли, почему, зачем, ^как, кто, ^что, где, сколько, разве, ^можно`),
  negation: anyOf(`no, not, never, cannot, dont, \\S+n't, не, нет, ни, нельзя, никогда`),
  later:
    anyOf(`later, soon, tomorrow, tonight, after, afterwards, before, when, whenever, until, every, daily, remind,
    (in|within) (#|an?|half), at # ?(am|pm|o'clock|$), (at|in|this|next) (night|noon|midnight|dawn|dusk|sunrise|sunset|morning|afternoon|evening|week),
    (mon|tues|wednes|thurs|fri|satur|sun)days?, потом, (по)?позже, (после)?завтра, после, перед, через, спустя, когда,
    кажд\\S+, ежедневно, напомни, утром, днем, вечером, ночью, в # ?(час\\S*|утра|вечера|$)`),
}

const CONDITION = anyOf('if, unless, если')

export function statesCondition({ parts }: Wording): boolean {
  return CONDITION.test(parts.join(' '))
}

/** Why a skill that switches may not have this wording, if there is a reason. */
export function doubtAbout(
  { text, parts }: Wording,
  isAmount: (slot: string) => boolean,
): Message | undefined {
  if (text.normalize('NFKC').includes('?')) return texts.question
  const marked = parts.map(part =>
    /^\d/.test(part) || (part.startsWith('{') && isAmount(part.slice(1, -1))) ? '#' : part,
  )
  const doubt = (['question', 'negation', 'later'] as const).find(it => DOUBTS[it].test(marked.join(' ')))
  return doubt && texts[doubt]
}
