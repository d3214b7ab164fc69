import { parseDuration } from '../../base/duration.ts'
import { instantOf, localTime } from '../../base/local-time.ts'

export const NAMED_PERIODS = [
  'today',
  'yesterday',
  'last-night',
  'this-morning',
  'this-week',
  'last-week',
  'this-month',
] as const

export type NamedPeriod = (typeof NAMED_PERIODS)[number]

const NIGHT = { from: 20 * 60, to: 8 * 60 }
const MORNING = { from: 5 * 60, to: 12 * 60 }

export interface Span {
  readonly from: number
  readonly to: number
}

/** Turns a named period, in the time zone, or a duration back from now into a span that ends by now. */
export function spanOf(period: string, now: number, zone: string): Span {
  const { year, month, day, weekday, minutes } = localTime(now, zone)
  const at = (days: number, time = 0): number =>
    instantOf({ year, month, day: day + days, minutes: time }, zone)
  const present = now + 1
  const span = (from: number, to = present): Span => ({ from, to: Math.min(to, present) })
  switch (NAMED_PERIODS.find(name => name === period)) {
    case 'today':
      return span(at(0))
    case 'yesterday':
      return span(at(-1), at(0))
    case 'last-night':
      return span(at(-1, NIGHT.from), at(0, NIGHT.to))
    case 'this-morning':
      return minutes < MORNING.from ? span(at(0)) : span(at(0, MORNING.from), at(0, MORNING.to))
    case 'this-week':
      return span(at(1 - weekday))
    case 'last-week':
      return span(at(-6 - weekday), at(1 - weekday))
    case 'this-month':
      return span(at(1 - day))
    case undefined:
      return span(now - parseDuration(period))
  }
}
