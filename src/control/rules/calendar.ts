/** Which moments `days`, `during`, `at` and `cron` mean in a time zone. */
import { Cron } from 'croner'
import { type DailyWindow, formatTimeOfDay, readTimeOfDay } from '../../base/profile/fields.ts'
import { DAY, MINUTE } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { instantOf, inWindow, localTime } from '../../base/local-time.ts'
import { problemTexts } from './problem-texts.ts'

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const
export type Weekday = (typeof WEEKDAYS)[number]

interface OpenHours {
  readonly during?: readonly DailyWindow[] | undefined
  readonly days?: readonly Weekday[] | undefined
}

/** A schedule that misses its hours this often in a row never meets them. */
const MOST_SKIPS = 500
const WHOLE_DAY: DailyWindow = { from: 0, to: DAY / MINUTE }

/** A window that spans midnight belongs to the day on which it starts. */
export function isOpen(
  { during = [WHOLE_DAY], days = WEEKDAYS }: OpenHours,
  ms: number,
  zone: string,
): boolean {
  const { weekday, minutes } = localTime(ms, zone)
  return during.some(window => {
    const startedOn = WEEKDAYS.at(minutes < window.from ? weekday - 2 : weekday - 1)
    return inWindow(window, ms, zone) && days.some(day => day === startedOn)
  })
}

export interface Schedule {
  /** The pattern names every hour, so it follows real time and runs twice in an hour that repeats. */
  readonly hourly: boolean
  /** The first run later than `ms`, or Infinity. */
  next(ms: number): number
}

export function dailySchedule(times: readonly string[], zone: string): Schedule {
  const offsets = times.map(time => readTimeOfDay(time) * MINUTE)
  const nextFace = (face: number): number =>
    Math.min(...offsets.map(offset => (Math.floor((face - offset) / DAY) + 1) * DAY + offset))
  return { hourly: false, next: ms => nextOnce(nextFace, ms, zone) }
}

/**
 * Croner only matches the pattern against clock faces. Left to handle zones itself, it skips `30 2,14 * * *`
 * in spring and repeats it in autumn, drops a run whose gap ends at midnight, and asks Intl at every step.
 */
export function cronSchedule(pattern: string, zone: string): Schedule {
  const cron = readCron(pattern)
  const nextFace = (face: number): number => cron.nextRun(new Date(face))?.getTime() ?? Infinity
  const first = nextFace(0)
  if (first === Infinity) throw new HerculesError('BAD_CRON', problemTexts.neverComes({ pattern }))
  const hourly = Array.from({ length: 24 }).every((_, hour) =>
    cron.match(new Date(new Date(first).setUTCHours(hour))),
  )
  return { hourly, next: ms => (hourly ? nextInRealTime : nextOnce)(nextFace, ms, zone) }
}

/** Leaves out the runs that fall outside the hours. */
export function within(hours: OpenHours, schedule: Schedule, zone: string): Schedule {
  const starts = (hours.during ?? [WHOLE_DAY]).map(({ from }) => formatTimeOfDay(from))
  const openings = dailySchedule(starts, zone)
  const next = (ms: number): number => {
    let run = schedule.next(ms)
    for (let skips = 0; run < Infinity && skips < MOST_SKIPS; skips++) {
      if (isOpen(hours, run, zone)) return run
      run = schedule.next(openings.next(run) - 1)
    }
    return Infinity
  }
  return { ...schedule, next }
}

function readCron(pattern: string): Cron {
  // Croner would take a text with a colon for a single date.
  if (!/^(@\w+|[^\s:]+( [^\s:]+){4})$/.test(pattern)) {
    throw new HerculesError('BAD_CRON', problemTexts.notCron({ pattern, cause: '' }))
  }
  try {
    return new Cron(pattern, { utcOffset: 0, mode: '5-part', sloppyRanges: true })
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |\.$/g, '')
    throw new HerculesError('BAD_CRON', problemTexts.notCron({ pattern, cause }))
  }
}

/** A face is what the zone's clocks show, counted in milliseconds as if it were UTC. */
type NextFace = (face: number) => number

/** Finds the next run. A skipped local time runs at the jump, and a repeated one only the first time. */
function nextOnce(nextFace: NextFace, ms: number, zone: string): number {
  for (let face = nextFace(ms + localTime(ms, zone).offsetMs); face < Infinity; face = nextFace(face)) {
    const instant = instantOf({ year: 1970, month: 1, day: 1, minutes: face / MINUTE }, zone)
    if (instant > ms) return instant
  }
  return Infinity
}

function nextInRealTime(nextFace: NextFace, ms: number, zone: string): number {
  const offsetAt = (instant: number): number => localTime(instant, zone).offsetMs
  for (const offset of new Set([offsetAt(ms), offsetAt(ms + DAY)])) {
    const instant = nextFace(ms + offset) - offset
    if (instant < ms + DAY && offsetAt(instant) === offset) return instant
  }
  return nextOnce(nextFace, ms, zone)
}
