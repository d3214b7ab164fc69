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
import { NAMED_PERIODS } from '../tools/periods.ts'
import type { ChannelNames } from './channel-names.ts'
import type { Intent, Period } from './intent.ts'
import { durationIn, excludedIn, isExcluded, isPhrase, type Marks, tagAmong } from './marks.ts'
import type { Names, Phrase } from './phrases.ts'

export const TODAY: Period = { name: 'today' }

export type Question = (marks: Marks, names: Names, period: Period | undefined) => Intent | undefined

/** Returns the channels that a question asks about, or an `unmeasured` intent if its subject has none. */
export function channelsIn(
  marks: Marks,
  names: ChannelNames,
  period: Period | undefined,
): string[] | Intent | undefined {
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
  return [...new Set(fitting.flat())]
}

/** One thing that the question asks about. */
interface Subject {
  readonly channels: readonly string[]
  /** The intent to return if the subject has no channels. */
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
  // In "air and water temperature" the quantity applies to both things.
  const shared = named.find(it => it.quantity && it.namesThing)?.quantity
  return named.map(phrase => {
    const { channels = [], quantity } = phrase
    if (quantity === 'power' && marks.includes('meter')) return { channels: names.measuring('energy') }
    // "Is the water low?" and "is it rising?" ask about the level, not about the water's thermometer.
    const isThermometer = !quantity && names.measuring('temperature', channels).length === channels.length
    if (isThermometer && tagAmong(marks, ['height', 'trend'])) return subjectOf(phrase, 'level')
    return shared && !quantity && !channels.some(names.isBinary) ? subjectOf(phrase, shared) : { channels }
  })
}

export function periodsIn(marks: Marks): Period[] {
  const lastMs = durationIn(marks)
  const named = NAMED_PERIODS.filter(name => marks.includes(name)).map(name => ({ name }))
  return lastMs === undefined ? named : [{ lastMs: Math.round(lastMs) }, ...named]
}
