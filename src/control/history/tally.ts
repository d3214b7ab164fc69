import type { Period } from './records.ts'

/** The figures of consecutive samples of one channel: of a single one, of an hour or of a year. */
export interface Tally {
  firstAt: number
  lastAt: number
  /** Null if the last read failed. */
  lastValue: number | null
  /** Good samples; failed reads are `faults`. */
  count: number
  faults: number
  min: number
  minAt: number
  max: number
  maxAt: number
  /** The time for which the good samples stand, and their values summed over that time. */
  heldMs: number
  area: number
}

/** Failed reads count in `faults`, and in no other figure. */
export interface Summary extends Pick<Tally, 'count' | 'faults' | 'min' | 'minAt' | 'max' | 'maxAt'> {
  /** Weighted by time. */
  readonly mean: number
  /** The share of the period, from 0 to 1, for which there is a value. */
  readonly coverage: number
}

export function tallyOf(at: number, value: number | null): Tally {
  return {
    firstAt: at,
    lastAt: at,
    lastValue: value,
    count: value === null ? 0 : 1,
    faults: value === null ? 1 : 0,
    min: value ?? Infinity,
    minAt: at,
    max: value ?? -Infinity,
    maxAt: at,
    heldMs: 0,
    area: 0,
  }
}

/** Lets the last value stand until the next sample, or for one interval if a read was missed, but not past `end`. */
export function hold(tally: Tally, nextAt: number, every: number, end = Infinity): void {
  if (tally.lastValue === null) return
  const wait = nextAt - tally.lastAt
  const held = Math.max(0, Math.min(wait >= 0 && wait < 2 * every ? wait : every, end - tally.lastAt))
  tally.heldMs += held
  tally.area += held * tally.lastValue
}

/** Adds `next` to `total`, which it changes and returns. */
export function add(total: Tally | undefined, next: Tally): Tally {
  if (!total) return { ...next }
  if (next.min < total.min) {
    total.min = next.min
    total.minAt = next.minAt
  }
  if (next.max > total.max) {
    total.max = next.max
    total.maxAt = next.maxAt
  }
  total.lastAt = next.lastAt
  total.lastValue = next.lastValue
  total.count += next.count
  total.faults += next.faults
  total.heldMs += next.heldMs
  total.area += next.area
  return total
}

export function meanOf({ area, heldMs, min, max }: Tally): number {
  // Rounding must not put the mean of a steady value outside its own range.
  return heldMs > 0 ? Math.min(Math.max(area / heldMs, min), max) : (min + max) / 2
}

export function summarise(
  total: Tally | undefined,
  { from, to }: Period,
  every: number,
): Summary | undefined {
  if (!total?.count) return undefined
  const { count, faults, min, minAt, max, maxAt } = total
  // The start of the period belongs to the sample just before it.
  const lead = total.firstAt - from
  const covered = total.heldMs + (lead > 0 && lead < every ? lead : 0)
  const coverage = Math.min(1, covered / (to - from))
  return { count, faults, min, minAt, max, maxAt, mean: meanOf(total), coverage }
}
