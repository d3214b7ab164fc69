/** What the sentences about devices ask for. The tags are listed in the grammar's meaning.ts and question.ts. */
import { HOUR } from '../../../base/duration.ts'
import type { Intent, Period } from '../../grammar/intent.ts'
import { durationIn, idsOf, type Marks, mentionsIn, tagAmong, total } from '../../grammar/marks.ts'
import type { Names } from '../../grammar/phrases.ts'
import { channelsIn, type Question, TODAY } from '../../grammar/question.ts'

declare module '../../grammar/intent.ts' {
  interface Intents {
    switch: {
      readonly outputs: readonly string[]
      readonly on: boolean
      readonly forMs?: number
      /** The level is above 0 and at most 1. It applies only to dimmable outputs, and only with `on`. */
      readonly level?: number
      /** The order overrules a stop rule. */
      readonly force?: true
      /** The verb, such as "resume" or "enable", may ask to end a pause and not to start a run. */
      readonly resumes?: true
    }
    /** Reads every channel that fits: "temperature?" with two thermometers reads both. */
    read: {
      readonly channels: readonly string[]
      /** The question is about this time as well as the present. */
      readonly period?: Period
      readonly trend?: true
      /** The question asks whether the value is all right. */
      readonly judged?: true
    }
    state: { readonly outputs: readonly string[]; readonly period?: Period }
    status: object
    help: object
  }
}

const TREND: Period = { lastMs: HOUR }

const LEVEL_UNITS = { percent: 1 }
/** For each condition that a speaker may state, the abilities that it is odd to turn on and to turn off. */
const ODD_WHEN = {
  warm: ['heats', 'airs'],
  cold: ['airs', 'heats'],
  wet: ['wets'],
  dry: [undefined, 'wets'],
  bright: ['shines'],
  dark: [undefined, 'shines'],
} as const

export function switchIn(outputs: readonly string[], marks: Marks, names: Names): Intent | undefined {
  const forMs = durationIn(marks)
  const percent = total(marks, LEVEL_UNITS)
  const on = !marks.includes('off') && percent !== 0
  if (outputs.length === 0 || (marks.includes('if-timed') && forMs === undefined)) return undefined
  if (percent !== undefined && percent > 100) return undefined
  if (tagAmong(marks, on ? ['everything', 'if-off'] : ['if-on'])) return undefined
  return {
    kind: 'switch',
    outputs,
    on,
    ...(forMs !== undefined && { forMs: Math.round(forMs) }),
    ...(on && percent !== undefined && { level: percent / 100 }),
    ...(marks.includes('force') && { force: true }),
    ...(on && marks.includes('resumes') && { resumes: true }),
    ...(goesAgainstReason(outputs, on, marks, names) && { unsure: true }),
  }
}

/** Whether the order contradicts its reason: "it's boiling, turn on the heater" may be irony. */
function goesAgainstReason(ids: readonly string[], on: boolean, marks: Marks, { outputs }: Names): boolean {
  return Object.entries(ODD_WHEN).some(([state, [toStart, toStop]]) => {
    const ability = on ? toStart : toStop
    return marks.includes(state) && ability && ids.some(id => outputs.can(id, ability))
  })
}

export const readingIn: Question = (marks, names, period) => {
  const channels = channelsIn(marks, names.channels, period)
  if (!Array.isArray(channels)) return channels
  const more = marks.includes('trend')
    ? { period: period ?? TREND, trend: true as const }
    : periodBeside(marks, period)
  return { kind: 'read', channels, ...more, ...(marks.includes('judged') && { judged: true }) }
}

export const stateIn: Question = (marks, names, period) => {
  const outputs = idsOf(mentionsIn(marks, names))
  return outputs.length > 0 ? { kind: 'state', outputs, ...periodBeside(marks, period) } : undefined
}

/** "Was the door open?" and "is the pump on today?" ask about more than this moment. */
function periodBeside(marks: Marks, period: Period | undefined): { period?: Period } {
  return period || marks.includes('past') ? { period: period ?? TODAY } : {}
}
