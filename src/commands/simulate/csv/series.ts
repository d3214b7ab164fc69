/** Puts one channel's rows on a time that only goes forward, and finds where they have no reading. */
import { formatLocal } from '../../../base/local-format.ts'
import { badCell } from './rows.ts'
import { instantsOf, type TimedRow } from './times.ts'

/** From `at` on, the channel reads `value`, or has no reading. */
export interface Point {
  readonly at: number
  readonly line: number
  readonly value: number | undefined
}

/** At `at`, the recorder's clock moved by `byMs`. */
export interface ClockStep {
  readonly at: number
  readonly line: number
  readonly byMs: number
}

export interface Series {
  /** Each point's time is the first row's plus the time that really passed. The last ends the series. */
  readonly points: readonly Point[]
  readonly clockSteps: readonly ClockStep[]
  readonly order: 'oldest first' | 'newest first' | 'unsorted'
}

export interface SeriesOptions {
  readonly zone: string
  /** The sensor's read interval. A recorded value holds for at least this long. */
  readonly everyMs: number
  readonly maxGapMs: number | undefined
  /** The last row of a file that lists only changes. Each value holds until the next, or until this row. */
  readonly changesUntil: TimedRow | undefined
  readonly valueOf: (row: TimedRow) => number | undefined
}

/** A row is late after this many usual steps: jitter stays below it, and a missing row makes two. */
const LATE = 1.5
/** If time goes back at more than this share of the rows, the file is unsorted; no clock does that. */
const UNSORTED = 0.1

export function seriesOf(rows: readonly TimedRow[], options: SeriesOptions): Series {
  const order = orderOf(rows)
  const recorded = locate(oldestFirst(rows, order), options)
  const stepMs = median(stepsOf(recorded.map(point => point.at)).filter(step => step > 0)) ?? options.everyMs
  const { points, clockSteps } = unfold(recorded, stepMs)
  if (options.changesUntil && options.maxGapMs === undefined) {
    const end = instantsOf(options.changesUntil, options.zone).at(-1) ?? -Infinity
    const closing = points
      .slice(-1)
      .map(({ at, line }) => ({ at: Math.max(at, end) + options.everyMs, line, value: undefined }))
    return { points: [...points, ...closing], clockSteps, order }
  }
  const standsMs = options.maxGapMs ?? Math.max(stepMs, options.everyMs)
  return {
    points: withGaps(points, standsMs, options.maxGapMs ?? LATE * standsMs),
    clockSteps,
    order,
  }
}

/** Drops blank rows between two readings that came on time, since no reading is missing there. */
export function withoutStrayBlanks(
  rows: readonly TimedRow[],
  isBlank: (row: TimedRow) => boolean,
): TimedRow[] {
  const apart = (one: TimedRow | undefined, other: TimedRow | undefined): number | undefined =>
    one && other && !isBlank(one) && !isBlank(other) ? Math.abs(roughly(other) - roughly(one)) : undefined
  const stepMs = median(rows.flatMap((row, index) => apart(row, rows[index + 1]) || [])) ?? 0
  return rows.filter(
    (row, index) => !isBlank(row) || (apart(rows[index - 1], rows[index + 1]) ?? Infinity) > LATE * stepMs,
  )
}

function orderOf(rows: readonly TimedRow[]): Series['order'] {
  const steps = stepsOf(rows.map(roughly))
  const [back, forward] = [steps.filter(step => step < 0).length, steps.filter(step => step > 0).length]
  if (Math.min(back, forward) > Math.max(1, UNSORTED * steps.length)) return 'unsorted'
  return back > forward ? 'newest first' : 'oldest first'
}

function oldestFirst(rows: readonly TimedRow[], order: Series['order']): readonly TimedRow[] {
  if (order === 'unsorted') return rows.toSorted((a, b) => roughly(a) - roughly(b))
  return order === 'newest first' ? rows.toReversed() : rows
}

/** In the hour that autumn repeats, a row gets the later time if the row before is past the earlier. */
function locate(rows: readonly TimedRow[], { zone, valueOf }: SeriesOptions): Point[] {
  let previous = -Infinity
  return rows.map((row, index) => {
    const instants = instantsOf(row, zone)
    // Rows can share a minute; only hourly ones repeat a time and then go on to the next hour.
    const shared = rows[index - 1]?.shown === row.shown && instantsOf(rows[index + 1] ?? row, zone).length > 1
    const at =
      instants.find(instant => instant > previous || (shared && instant === previous)) ?? instants.at(-1)
    if (at === undefined) {
      const fix = 'If the logger kept no summer time, give its offset, as in --timezone +01:00.'
      throw badCell(
        row.line,
        formatLocal(row.shown, 'UTC'),
        `never came in ${zone}: the clocks went forward. ${fix}`,
      )
    }
    previous = at
    return { at, line: row.line, value: valueOf(row) }
  })
}

/** Makes times go forward, taking a step back of the clock as one usual step. It may later be corrected. */
function unfold(recorded: readonly Point[], stepMs: number): Pick<Series, 'points' | 'clockSteps'> {
  const clockSteps: ClockStep[] = []
  let behindMs = 0
  let previous = -Infinity
  const points = recorded.map(point => {
    const passed = point.at + behindMs - previous
    const follows = (ms: number): boolean => ms > 0 && ms <= LATE * stepMs
    const putRight = !follows(passed) && follows(passed - behindMs)
    const byMs = passed < 0 ? passed - stepMs : putRight ? behindMs : 0
    behindMs -= byMs
    previous = point.at + behindMs
    if (byMs !== 0) clockSteps.push({ at: previous, line: point.line, byMs })
    return { at: previous, line: point.line, value: point.value }
  })
  return { points, clockSteps }
}

function withGaps(points: readonly Point[], standsMs: number, longestMs: number): Point[] {
  return points.flatMap((point, index) => {
    const untilNext = (points[index + 1]?.at ?? Infinity) - point.at
    return untilNext > longestMs
      ? [point, { at: point.at + standsMs, line: point.line, value: undefined }]
      : point
  })
}

/** Gives a time that is near enough to order rows by. */
export function roughly({ shown, offsetMs = 0 }: TimedRow): number {
  return shown - offsetMs
}

function stepsOf(times: readonly number[]): number[] {
  return times.slice(1).map((time, index) => time - (times[index] ?? time))
}

/** For an even count this takes the lower middle, so that with three rows the longer step is a gap. */
function median(values: readonly number[]): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)]
}
