import { HerculesError } from './errors.ts'
import { causes } from './cause-texts.ts'

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

const MAX_LENGTH = 64
const LONGEST = 100 * 365 * DAY

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msecs?|milliseconds?|мс)$/, 1],
  [/^(s|secs?|seconds?|с|сек|секунд[аыу]?)$/, SECOND],
  [/^(m|mins?|minutes?|м|мин|минут[аыу]?)$/, MINUTE],
  [/^(h|hrs?|hours?|ч|час|часа|часов)$/, HOUR],
  [/^(d|days?|д|дн|день|дня|дней|сут|сутки|суток)$/, DAY],
  [/^(w|weeks?|нед|недел[яиью])$/, 7 * DAY],
  [/^(y|years?|год|года|лет)$/, 365 * DAY],
]

/** A comma before exactly three digits could be a thousands mark, so it is not read as a decimal one. */
const PART = /\s*(\d+(?:\.\d+|,(?!\d{3}\D)\d+)?|\.\d+)\s*(\p{L}+)\.?\s*/uy

/** Reads `20s`, `30 s`, `1h 30m`, `1.5 hours` or `5 мин` as milliseconds. */
export function parseDuration(text: string): number {
  if (text.length > MAX_LENGTH)
    throw new HerculesError('BAD_DURATION', causes.longDuration({ most: MAX_LENGTH }))
  const total = sumParts(text.toLowerCase())
  if (total !== undefined && total <= LONGEST) return Math.round(total)
  const shown = text.trim()
  const message = /^\d+(\.\d+)?$/.test(shown)
    ? causes.noUnit({ text: shown })
    : causes.notDuration({ text: shown })
  throw new HerculesError('BAD_DURATION', message)
}

function sumParts(text: string): number | undefined {
  let total = 0
  PART.lastIndex = 0
  do {
    const [, amount, unit = ''] = PART.exec(text) ?? []
    const size = UNITS.find(([spelling]) => spelling.test(unit))?.[1]
    if (amount === undefined || size === undefined) return undefined
    total += Number(amount.replace(',', '.')) * size
  } while (PART.lastIndex < text.length)
  return total
}

/** Splits `ms` into whole days, hours, minutes and seconds, leaving out those that are zero. */
export function durationParts(ms: number): [amount: number, unit: 'd' | 'h' | 'm' | 's'][] {
  const parts: ReturnType<typeof durationParts> = [
    [Math.floor(ms / DAY), 'd'],
    [Math.floor((ms % DAY) / HOUR), 'h'],
    [Math.floor((ms % HOUR) / MINUTE), 'm'],
    [Math.floor((ms % MINUTE) / SECOND), 's'],
  ]
  return parts.filter(([amount]) => amount > 0)
}

/** The form that profiles use, which `parseDuration` reads back exactly: `1h 30m`. */
export function formatDuration(ms: number): string {
  const whole = Math.round(ms)
  const parts = durationParts(whole).map(([amount, unit]) => `${amount}${unit}`)
  if (whole % SECOND > 0) parts.push(`${whole % SECOND}ms`)
  return parts.join(' ') || '0s'
}

/** Returns undefined in place of Infinity, which JSON cannot hold. */
export function finite(ms: number): number | undefined {
  return Number.isFinite(ms) ? ms : undefined
}
