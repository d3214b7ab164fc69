/** The ends of a period as people type them on a command line. */
import type { Period } from '../../control/history/records.ts'
import { readTimeOfDay } from '../../base/profile/fields.ts'
import { parseTime } from '../../base/protocol/validate.ts'
import { DAY, parseDuration, SECOND } from '../../base/duration.ts'
import { formatLocal } from '../../base/local-format.ts'
import { instantOf, type LocalTime, localTime } from '../../base/local-time.ts'
import { usageError } from '../../cli/terminal.ts'

const DEFAULT_LENGTH = 7 * DAY

/** A date like 01/04/2027 is not accepted, since it is January to some people and April to others. */
const DATES = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?:(?:t|,? )(?<time>.+))?$/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})(?:,? (?<time>.+))?$/,
]
const DAYS_AGO = new Map([
  ['today', 0],
  ['yesterday', 1],
])

type End = 'from' | 'to'
type Day = Pick<LocalTime, 'year' | 'month' | 'day'>

/** Reads the period, by default the last seven days. A day with no time is included whole, at either end. */
export function typedPeriod(
  typed: Partial<Record<End, string | undefined>>,
  now: number,
  zone: string,
): Period {
  const read = (end: End, text: string): number => {
    try {
      return instantIn(text.trim().toLowerCase().replace(/\s+/g, ' '), end, now, zone)
    } catch {
      const forms = '2027-01-04, "2027-01-04 09:30", 2027-01-04T09:30:00Z, yesterday, or 7d for a week ago'
      throw usageError(`--${end} "${text.slice(0, 40)}" is not a time. Write ${forms}.`)
    }
  }
  const to = read('to', typed.to ?? 'now')
  const from = typed.from === undefined ? to - DEFAULT_LENGTH : read('from', typed.from)
  if (from < to) return { from, to }
  if (from > now && typed.to === undefined) {
    throw usageError(
      `The period has not begun: ${formatLocal(from, zone)} is in the future. Give an earlier --from.`,
    )
  }
  const ends = `${formatLocal(from, zone)} is not before ${formatLocal(to, zone)}`
  throw usageError(`The period is empty: ${ends}. Give an earlier --from or a later --to.`)
}

function instantIn(text: string, end: End, now: number, zone: string): number {
  const wholeDay = (day: Day): number => instantOf({ ...day, minutes: end === 'to' ? 24 * 60 : 0 }, zone)
  if (text === 'now') return now + 1
  const daysAgo = DAYS_AGO.get(text)
  if (daysAgo !== undefined) {
    const today = localTime(now, zone)
    return wholeDay({ ...today, day: today.day - daysAgo })
  }
  const parts = DATES.map(form => form.exec(text)?.groups).find(Boolean)
  if (!parts) return now - parseDuration(text.replace(/^-| ago$/, ''))

  const day = { year: Number(parts.year), month: Number(parts.month), day: Number(parts.day) }
  const date = [day.year, day.month, day.day].map(part => String(part).padStart(2, '0')).join('-')
  // `parseTime` throws for a day that the calendar lacks.
  parseTime(date)
  if (parts.time === undefined) return wholeDay(day)
  if (/(z|[-+]\d\d:?\d\d)$/.test(parts.time)) return parseTime(`${date}T${parts.time.replace(' ', '')}`)
  const [, clock = parts.time, seconds = 0, half = ''] =
    /^(\d\d?:\d\d):([0-5]\d(?:\.\d+)?)(.*)$/.exec(parts.time) ?? []
  const minutes = readTimeOfDay(clock + half)
  return instantOf({ ...day, minutes }, zone) + Math.round(Number(seconds) * SECOND)
}
