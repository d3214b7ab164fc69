import type { Basis, Period } from './records.ts'
import { add, meanOf, type Tally } from './tally.ts'

/** One point of a chart. `from` and `to` are the times of its first and last sample. */
export interface Bucket {
  readonly from: number
  readonly to: number
  readonly min: number
  readonly mean: number
  readonly max: number
  /** The limits of that time in the present unit, if the bucket was recorded under earlier settings. */
  readonly limits?: NonNullable<Basis['limits']>
}

/** Sorts tallies into equal slices of a period. A slice with no good sample gives no bucket. */
export class Buckets {
  readonly #from: number
  readonly #width: number
  readonly #slices = new Map<number, Tally>()
  readonly #limits = new Map<number, Bucket['limits']>()

  constructor({ from, to }: Period, points: number) {
    this.#from = from
    this.#width = (to - from) / points
  }

  add(tally: Tally, limits?: Bucket['limits']): void {
    if (tally.count === 0) return
    const index = Math.floor(((tally.firstAt + tally.lastAt) / 2 - this.#from) / this.#width)
    this.#limits.set(index, limits)
    const slice = this.#slices.get(index)
    // If the clock went back, a slice is filled twice, so its times may come out of order.
    const firstAt = Math.min(slice?.firstAt ?? Infinity, tally.firstAt)
    const lastAt = Math.max(slice?.lastAt ?? -Infinity, tally.lastAt)
    this.#slices.set(index, Object.assign(add(slice, tally), { firstAt, lastAt }))
  }

  list(): Bucket[] {
    return [...this.#slices]
      .sort(([a], [b]) => a - b)
      .map(([index, slice]) => {
        const [{ firstAt, lastAt, min, max }, limits] = [slice, this.#limits.get(index)]
        return { from: firstAt, to: lastAt, min, mean: meanOf(slice), max, ...(limits && { limits }) }
      })
  }
}
