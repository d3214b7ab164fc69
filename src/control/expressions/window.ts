import { MINUTE } from '../../base/duration.ts'
import type { Aggregate, Value } from './expression.ts'

/** Samples are merged into at most this many slices, so a window's far edge is exact to a hundredth. */
const SLICES = 100

interface Summary {
  /** When its last sample came. */
  readonly end: number
  readonly coveredMs: number
  /** Value times milliseconds. */
  readonly area: number
  readonly change: number
  readonly min: number
  readonly max: number
}

const NOTHING: Summary = { end: -Infinity, coveredMs: 0, area: 0, change: 0, min: Infinity, max: -Infinity }

interface WindowOptions {
  readonly spanMs: number
  /** Between samples further apart than this, nothing is known. */
  readonly longestGapMs: number
  /** The value holds until the next sample, as a door's does, instead of moving evenly towards it. */
  readonly stepped: boolean
}

/**
 * Aggregates over the time before the latest sample. Slices wait in a queue made of two stacks, which gives
 * all four aggregates in amortised constant time, and never subtracts, so no rounding error builds up.
 */
export class SlidingWindow {
  readonly #options: WindowOptions
  /** Oldest last. Each entry has its own `end`, and sums up itself and all the entries before it. */
  #leaving: Summary[] = []
  #arrived: Summary[] = []
  #arrivedTotal = NOTHING
  #open = NOTHING
  #openedAt = -Infinity
  #last: { time: number; value: number } | undefined

  constructor(options: WindowOptions) {
    this.#options = options
  }

  add(time: number, value: number): void {
    const { spanMs, longestGapMs, stepped } = this.#options
    const last = this.#last ?? { time, value }
    if (time < last.time) return
    const from = time - last.time <= longestGapMs ? last : { time, value }
    const coveredMs = time - from.time
    const area = coveredMs * (stepped ? from.value : (from.value + value) / 2)
    if (time - this.#openedAt >= spanMs / SLICES) this.#startSlice(time)
    this.#open = merge(this.#open, {
      end: time,
      coveredMs,
      area,
      change: value - from.value,
      min: value,
      max: value,
    })
    this.#last = { time, value }
    this.#dropThrough(time - spanMs)
  }

  /** Unknown until readings cover half of the window. A rate is per minute. */
  value(aggregate: Aggregate): Value {
    const total = merge(merge(this.#leaving.at(-1) ?? NOTHING, this.#arrivedTotal), this.#open)
    if (total.coveredMs < this.#options.spanMs / 2) return undefined
    if (aggregate === 'avg') return total.area / total.coveredMs
    return aggregate === 'rate' ? (total.change / total.coveredMs) * MINUTE : total[aggregate]
  }

  #startSlice(time: number): void {
    this.#arrived.push(this.#open)
    this.#arrivedTotal = merge(this.#arrivedTotal, this.#open)
    this.#open = NOTHING
    this.#openedAt = time
  }

  #dropThrough(edge: number): void {
    while (((this.#leaving.at(-1) ?? this.#arrived[0])?.end ?? Infinity) <= edge) {
      if (this.#leaving.length === 0) this.#turnOver()
      this.#leaving.pop()
    }
  }

  #turnOver(): void {
    let total = NOTHING
    this.#leaving = this.#arrived.toReversed().map(slice => (total = merge(total, slice)))
    this.#arrived = []
    this.#arrivedTotal = NOTHING
  }
}

/** Sums up two summaries, and keeps the `end` of the second. */
function merge(a: Summary, b: Summary): Summary {
  return {
    end: b.end,
    coveredMs: a.coveredMs + b.coveredMs,
    area: a.area + b.area,
    change: a.change + b.change,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
  }
}
