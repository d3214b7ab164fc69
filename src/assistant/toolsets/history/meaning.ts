/** What the questions about the past ask for. The tags are listed in the grammar's question.ts. */
import { DAY } from '../../../base/duration.ts'
import type { Period } from '../../grammar/intent.ts'
import { idsOf, mentionsIn } from '../../grammar/marks.ts'
import { channelsIn, type Question, TODAY } from '../../grammar/question.ts'

/** `change` means how often an input switched, how much a meter counted, or how another value moved. */
export type Statistic = 'min' | 'max' | 'mean' | 'range' | 'change'

declare module '../../grammar/intent.ts' {
  interface Intents {
    /** When and why the output last went on, or off. */
    why: { readonly output: string; readonly on: boolean; readonly period?: Period }
    /** Why the output is not on now. */
    idle: { readonly output: string }
    /** How long and how many times the output ran. */
    runtime: { readonly output: string; readonly period: Period }
    statistic: {
      readonly channels: readonly string[]
      readonly statistic: Statistic
      readonly period: Period
    }
  }
}

const LATELY: Period = { lastMs: 30 * DAY }

export const outputQuestionIn: Question = (marks, names, period) => {
  const has = (tag: string): boolean => marks.includes(tag)
  const [output, other] = idsOf(mentionsIn(marks, names))
  if (output === undefined || other !== undefined) return undefined
  if (has('runtime')) return { kind: 'runtime', output, period: period ?? TODAY }
  const isOfNow = has('standing') && !has('past')
  // "When is the pump on?" asks for a timetable, which the history cannot give.
  if (isOfNow && !has('cause')) return undefined
  if (isOfNow && has('off') && (!period || has('today'))) return { kind: 'idle', output }
  // The log records only switching, so it cannot say why an output did not switch in the past.
  if (has('negated') || (has('standing') && has('off') && period)) return undefined
  return { kind: 'why', output, on: !has('off'), ...(period && { period }) }
}

export const statisticIn: Question = (marks, names, period) => {
  const has = (tag: string): boolean => marks.includes(tag)
  const channels = channelsIn(marks, names.channels, period)
  if (!Array.isArray(channels)) return channels
  const [wanted, second] = (['min', 'max', 'mean', 'change'] as const).filter(has)
  const statistic = wanted && !second ? wanted : 'range'
  return { kind: 'statistic', channels, statistic, period: period ?? (has('latest') ? LATELY : TODAY) }
}
