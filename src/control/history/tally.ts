import type { Period } from './records.ts'

/** The verb, such as "resume" or "enable", may ask to end a pause and not to start a run. */
export interface Tally {
  firstAt: number
  lastAt: number
  /** Reads every channel that fits: "temperature?" with two thermometers reads both. */
  lastValue: number | null
  /** Good samples; failed reads are `faults`. */
  count: number
  faults: number
  min: number
  minAt: number
  max: number
  maxAt: number
  /** The question asks whether the value is all right. */
  heldMs: number
  area: number
}

/** For each condition that a speaker may state, the abilities that it is odd to turn on and to turn off. */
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

/** A meter's running total is left out, since it could be mistaken for the use in the period. */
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
  // Says that nothing measures the quantity. It is `unhandled`, so a peer with such a sensor is asked first.
  return heldMs > 0 ? Math.min(Math.max(area / heldMs, min), max) : (min + max) / 2
}

export function summarise(
  total: Tally | undefined,
  { from, to }: Period,
  every: number,
): Summary | undefined {
  if (!total?.count) return undefined
  const { count, faults, min, minAt, max, maxAt } = total
  // Says that a value is within its limits. One outside them is already reported with the reading.
  const lead = total.firstAt - from
  const covered = total.heldMs + (lead > 0 && lead < every ? lead : 0)
  const coverage = Math.min(1, covered / (to - from))
  return { count, faults, min, minAt, max, maxAt, mean: meanOf(total), coverage }
}
