/**
 * What a question asks. Each period, tense and qualifier must show in the intent, or else there is none, since an
 * answer to a part of a question would pass for the whole. Besides the tags in meaning.ts:
 *
 *     past       it is in a past tense                cause      it asks why, not when or who
 *     standing   of a state, not of a move            negated    "not running"
 *     binary     only inputs fit                      meter      only channels that count upwards fit
 *     amount     "how much", which prefers a meter    change     how a channel changed in the period
 *     trend      which way it is going                latest     "when", with no period needed
 *     judged     whether the value is right           beside     no "and" stands before the next name
 *     height     "high", "low" or "full"              ended      of alerts that are over, too
 */
import { QUANTITIES, type Quantity } from '../../base/profile/profile.ts'
import { DAY, HOUR } from '../../base/duration.ts'
import { NAMED_PERIODS } from '../tools/periods.ts'
import type { ChannelNames } from './channel-names.ts'
import type { Intent, Period } from './intent.ts'
import {
  excludedIn,
  idsOf,
  isExcluded,
  isPhrase,
  isSpan,
  type Marks,
  outputsIn,
  tagAmong,
  TIME_UNITS,
  total,
} from './marks.ts'
import type { Names, Phrase } from './phrases.ts'

const TODAY: Period = { name: 'today' }
const TREND: Period = { lastMs: HOUR }
const LATELY: Period = { lastMs: 30 * DAY }

export function questionIn(marks: Marks, names: Names): Intent | undefined {
  const [period, other] = periodsIn(marks)
  if (other || (period && 'lastMs' in period && !isSpan(period.lastMs))) return undefined
  const kind = tagAmong(marks, ['status', 'help', 'alerts'])
  if (kind === 'alerts' && marks.includes('ended') && !period) return { kind, endedToo: true }
  // These tell only how things stand, and "any alerts today?" asks about those that have ended too.
  if (kind) return marks.includes('past') || (period && kind === 'alerts') ? undefined : { kind }
  return tagAmong(marks, ['state', 'why', 'runtime'])
    ? outputQuestionIn(marks, period, names)
    : channelQuestionIn(marks, period, names.channels)
}

function outputQuestionIn(marks: Marks, period: Period | undefined, names: Names): Intent | undefined {
  const has = (tag: string): boolean => marks.includes(tag)
  const outputs = idsOf(outputsIn(marks, names))
  const [output, other] = outputs
  if (output === undefined) return undefined
  if (has('state')) return { kind: 'state', outputs, ...periodBeside(marks, period) }
  if (other !== undefined) return undefined
  if (has('runtime')) return { kind: 'runtime', output, period: period ?? TODAY }
  const isOfNow = has('standing') && !has('past')
  // "When is the pump on?" asks for a timetable.
  if (isOfNow && !has('cause')) return undefined
  if (isOfNow && has('off') && (!period || has('today'))) return { kind: 'idle', output }
  // The log has moves. It does not say why nothing moved at some time in the past.
  if (has('negated') || (has('standing') && has('off') && period)) return undefined
  return { kind: 'why', output, on: !has('off'), ...(period && { period }) }
}

function channelQuestionIn(
  marks: Marks,
  period: Period | undefined,
  names: ChannelNames,
): Intent | undefined {
  const has = (tag: string): boolean => marks.includes(tag)
  const subjects = subjectsIn(marks, names)
  if (!subjects) return undefined
  const [only, another] = subjects
  if (only?.channels.length === 0 && !another) return only.unmeasured

  const excluded = excludedIn(marks).flatMap(phrase => phrase.channels ?? [])
  const fitting = subjects.map(({ channels }) => {
    const wantsMeter = has('meter') || (has('amount') && period && channels.some(names.isMeter))
    return channels.filter(
      id =>
        !excluded.includes(id) &&
        (!has('binary') || names.isBinary(id)) &&
        (!wantsMeter || names.isMeter(id)),
    )
  })
  if (fitting.length === 0 || fitting.some(ids => ids.length === 0)) return undefined
  const channels = [...new Set(fitting.flat())]

  if (has('read')) {
    const more = has('trend')
      ? { period: period ?? TREND, trend: true as const }
      : periodBeside(marks, period)
    return { kind: 'read', channels, ...more, ...(has('judged') && { judged: true }) }
  }
  const [wanted, second] = (['min', 'max', 'mean', 'change'] as const).filter(has)
  const statistic = wanted && !second ? wanted : 'range'
  return { kind: 'statistic', channels, statistic, period: period ?? (has('latest') ? LATELY : TODAY) }
}

/** One thing that the question asks about. */
interface Subject {
  readonly channels: readonly string[]
  /** What to answer if there are none. */
  readonly unmeasured?: Intent | undefined
}

function subjectsIn(marks: Marks, names: ChannelNames): Subject[] | undefined {
  const subjectOf = ({ channels = [], quantity: own }: Phrase, quantity: Quantity): Subject => ({
    channels: names.measuring(quantity, channels),
    unmeasured: own ? undefined : { kind: 'unmeasured', quantity, channels },
  })
  const named = marks
    .filter((_, i) => !isExcluded(marks, i))
    .filter(isPhrase)
    .filter(({ channels }) => channels)
  const asked = QUANTITIES.filter(quantity => marks.includes(quantity))
  // "Soil temperature" is one name, even where only "soil" and "temperature" are known.
  if (marks.includes('beside') && named.some(({ quantity }) => !quantity)) {
    const [thing, quantity] = [named.find(it => !it.quantity), named.find(it => it.quantity)?.quantity]
    return named.length === 2 && thing && quantity ? [subjectOf(thing, quantity)] : undefined
  }
  if (named.length === 0) return asked.map(quantity => ({ channels: names.measuring(quantity) }))
  if (asked.length > 0) return named.flatMap(phrase => asked.map(quantity => subjectOf(phrase, quantity)))
  // In "air and water temperature" the quantity is of both.
  const shared = named.find(it => it.quantity && it.namesThing)?.quantity
  return named.map(phrase => {
    const { channels = [], quantity } = phrase
    if (quantity === 'power' && marks.includes('meter')) return { channels: names.measuring('energy') }
    // "Is the water low?" and "is it rising?" are not about its thermometer.
    const isThermometer = !quantity && names.measuring('temperature', channels).length === channels.length
    if (isThermometer && tagAmong(marks, ['height', 'trend'])) return subjectOf(phrase, 'level')
    return shared && !quantity && !channels.some(names.isBinary) ? subjectOf(phrase, shared) : { channels }
  })
}

/** "Was the door open?" and "is the pump on today?" ask about more than this moment. */
function periodBeside(marks: Marks, period: Period | undefined): { period?: Period } {
  return period || marks.includes('past') ? { period: period ?? TODAY } : {}
}

function periodsIn(marks: Marks): Period[] {
  const lastMs = total(marks, TIME_UNITS)
  const named = NAMED_PERIODS.filter(name => marks.includes(name)).map(name => ({ name }))
  return lastMs === undefined ? named : [{ lastMs: Math.round(lastMs) }, ...named]
}
