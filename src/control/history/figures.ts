/** The one place where parts of a log become figures, for answers, screens and reports, on an agent or a hub. */
import { convertedTally, toPresentUnit } from './basis.ts'
import { type Bucket, Buckets } from './buckets.ts'
import type { Basis, Period } from './records.ts'
import type { Part, Provenance } from './spans.ts'
import { add, summarise, type Summary, type Tally } from './tally.ts'

type Measured = Part<Pick<Provenance, 'earlier' | 'every'>>

/** A part with its values and limits in the present unit, or with no values if they cannot be converted. */
export function inPresentUnit<Of extends Measured>(
  part: Of,
  present: Basis,
): Of & { limits?: Bucket['limits'] } {
  const { earlier } = part.span
  if (!earlier) return part
  const convert = toPresentUnit(earlier, present)
  if (!convert) return { ...part, tallies: [], rows: [] }
  const { min, max } = earlier.limits ?? {}
  return {
    ...part,
    tallies: part.tallies.map(tally => convertedTally(tally, convert)),
    rows: part.rows?.map(row => ({ ...row, value: row.value === null ? null : convert(row.value) })),
    limits: {
      ...(min !== undefined && { min: convert(min) }),
      ...(max !== undefined && { max: convert(max) }),
    },
  }
}

/** Takes a period's parts as they were recorded, in order, and gives its figures in the present unit. */
export class Figures {
  readonly #present: Basis
  readonly #period: Period
  readonly #buckets: Buckets
  #total: Tally | undefined
  #firstEvery = 0

  constructor(present: Basis, period: Period, points = 1) {
    this.#present = present
    this.#period = period
    this.#buckets = new Buckets(period, points)
  }

  get buckets(): Bucket[] {
    return this.#buckets.list()
  }

  get firstAt(): number | undefined {
    return this.#total?.firstAt
  }

  /** Counts coverage up to `to`, and returns undefined if the period has no good sample. */
  summary(to = this.#period.to): Summary | undefined {
    return summarise(this.#total, { from: this.#period.from, to }, this.#firstEvery)
  }

  /** Adds a part to the figures, and returns the tallies that were counted. */
  add(part: Measured): readonly Tally[] {
    const { span, tallies, limits } = inPresentUnit(part, this.#present)
    if (!this.#total) this.#firstEvery = span.every
    for (const tally of tallies) {
      this.#total = add(this.#total, tally)
      this.#buckets.add(tally, limits)
    }
    return tallies
  }

  addAll(parts: Iterable<Measured>): this {
    for (const part of parts) this.add(part)
    return this
  }
}
