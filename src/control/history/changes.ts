/** How a channel's value went in a period: an input's moves, and a meter's count. */
import type { Tally } from './tally.ts'

export interface Point {
  readonly at: number
  readonly value: number
}

export interface Moves {
  readonly count: number
  readonly lastAt: number | undefined
}

/** Takes a period's tallies in order. */
export class ValueChanges {
  /** Moves to a higher value, and to a lower one. */
  rises: Moves = { count: 0, lastAt: undefined }
  falls: Moves = { count: 0, lastAt: undefined }
  /** Some hours are kept only as roll-ups, so there may have been more moves. */
  coarse = false
  first: Point | undefined
  last: Point | undefined
  /** Where the present unbroken count began: at `first`, unless a meter was reset. */
  countedFrom: Point | undefined
  #beforeFall: { readonly countedFrom: Point; readonly value: number } | undefined

  add({ count, min, minAt, max, maxAt, lastAt, lastValue }: Tally): void {
    if (count === 0) return
    this.coarse ||= min !== max
    const extremes = [
      { at: minAt, value: min },
      { at: maxAt, value: max },
    ].sort((a, b) => a.at - b.at)
    for (const point of extremes) this.#follow(point)
    if (lastValue !== null) this.#follow({ at: lastAt, value: lastValue })
  }

  #follow(point: Point): void {
    const { last = point, countedFrom = point } = this
    this.first ??= point
    this.last = point
    this.countedFrom = countedFrom
    if (point.value < last.value) {
      this.falls = { count: this.falls.count + 1, lastAt: point.at }
      this.#beforeFall ??= { countedFrom, value: last.value }
      this.countedFrom = point
    } else if (point.value > last.value) {
      this.rises = { count: this.rises.count + 1, lastAt: point.at }
      // A count that leaps straight back was misread, not reset.
      if (this.#beforeFall && point.value >= this.#beforeFall.value)
        this.countedFrom = this.#beforeFall.countedFrom
      this.#beforeFall = undefined
    }
  }
}

/** Whether an hour's roll-up tells all that `ValueChanges` needs of an input, or of a meter. */
export const isSteady = ({ min, max }: Tally): boolean => min === max
export const onlyRises = ({ firstAt, minAt, max, lastValue }: Tally): boolean =>
  minAt === firstAt && lastValue === max
