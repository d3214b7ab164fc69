/** Dates and times as loggers and spreadsheets spell them. */
import { DAY, HOUR, MINUTE, SECOND } from '../../../base/duration.ts'

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const
export type DateOrder = (typeof DATE_ORDERS)[number]

export interface Moment {
  /** What the clock showed, counted as if in UTC. */
  readonly shown: number
  /** How far that clock was ahead of UTC, if the text says. */
  readonly offsetMs?: number | undefined
}

const MONTHS =
  'jan|янв feb|фев mar|мар apr|апр may|ма[йя] jun|июн jul|июл aug|авг sep|сен oct|окт nov|ноя dec|дек'
    .split(' ')
    .map(names => new RegExp(`^(${names})`))
const WEEKDAY = /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|пн|вт|ср|чт|пт|сб|вс)\.?,? /
const CLOCK = /^(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\.?)?(.*)$/
const DATE_AND_CLOCK = /^(.*?)(?:,? (?:at |в )?|[t_])(\d\d?:\d\d.*)$/
const OFFSET = /^(?:z|utc|gmt|(?:utc|gmt)? ?([-+−])(\d\d?)(?::?([0-5]\d))?)$/
const LONGEST = 64
/** Spreadsheets count days from 30 December 1899. */
const SERIAL_OF_1970 = 25_569

/** Reads a date and time, or undefined if it is not valid. `order` applies only to an ambiguous spelling. */
export function readMoment(text: string, order: DateOrder): Moment | undefined {
  if (text.length > LONGEST) return undefined
  if (isCount(text)) return countedMoment(Number(text.replace(',', '.')))
  const plain = text.toLowerCase().replace(WEEKDAY, '')
  const [, date = plain, clock = '0:00'] = DATE_AND_CLOCK.exec(plain) ?? []
  const [midnight, time] = [readDate(date, order), readClock(clock)]
  return midnight === undefined || !time
    ? undefined
    : { shown: midnight + time.shown, offsetMs: time.offsetMs }
}

/** A bare number, which is a time only if its column says so. */
export function isCount(text: string): boolean {
  return /^\d+([.,]\d+)?$/.test(text)
}

/** A time of day, counted from midnight. */
export function readClock(text: string): Moment | undefined {
  const match = CLOCK.exec(text.toLowerCase())
  if (!match) return undefined
  const [, hours, minutes, fraction = '0', half, rest = ''] = match
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(fraction.replace(',', '.'))]
  const shown =
    (half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour) * HOUR +
    minute * MINUTE +
    Math.round(second * SECOND)
  const offsetMs = readOffset(rest)
  const real = minute < 60 && second < 61 && shown <= DAY && (!half || hour <= 12)
  return real && (rest === '' || offsetMs !== undefined) ? { shown, offsetMs } : undefined
}

/** Reads an offset such as `Z`, `UTC`, `+03:00` or `GMT-5`. */
export function readOffset(text: string): number | undefined {
  const match = OFFSET.exec(text.trim().toLowerCase())
  if (!match) return undefined
  const [, sign = '+', hours = 0, minutes = 0] = match
  const size = Number(hours) * HOUR + Number(minutes) * MINUTE
  if (size > 14 * HOUR) return undefined
  return sign === '+' ? size : -size
}

/** Converts days to ms, rounded to the second, since a spreadsheet saves too few digits for more. */
export function daysToMs(days: number): number {
  return Math.round((days * DAY) / SECOND) * SECOND
}

/** A spreadsheet's serial number, or Unix time in seconds or milliseconds. Their ranges are far apart. */
function countedMoment(count: number): Moment | undefined {
  if (count >= SERIAL_OF_1970 && count < 75_000) return { shown: daysToMs(count - SERIAL_OF_1970) }
  const shown = Math.round(count < 1e11 ? count * SECOND : count)
  return shown >= 5e11 && shown < 4e12 ? { shown, offsetMs: 0 } : undefined
}

function readDate(text: string, order: DateOrder): number | undefined {
  const parts = text.replace(/(?<=\d)(?:st|nd|rd|th)\b| ?г\.?$|\.$/g, '').split(/[-./, ]+/)
  if (parts.length !== 3) return undefined
  const named = parts.findIndex(part => !/^\d+$/.test(part))
  const spelled = parts[0]?.length === 4 && named !== 0 ? 'ymd' : (['mdy', 'dmy'][named] ?? order)
  const [yearText = '', monthText = '', dayText = ''] = ['y', 'm', 'd'].map(it => parts[spelled.indexOf(it)])
  if (!/^(19|20)?\d\d$/.test(yearText) || !/^\d\d?$/.test(dayText)) return undefined
  const year = Number(yearText) + (yearText.length === 4 ? 0 : Number(yearText) < 70 ? 2000 : 1900)
  const month = named < 0 ? Number(monthText) - 1 : MONTHS.findIndex(name => name.test(monthText))
  const date = new Date(Date.UTC(year, month, Number(dayText)))
  // The month is checked, because `Date` rolls 30 February over into March.
  return date.getUTCMonth() === month ? date.getTime() : undefined
}
