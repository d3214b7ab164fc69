import { isDeepStrictEqual } from 'node:util'
import type { Basis } from '../records.ts'
import type { Tally } from '../tally.ts'

export type Side = 'above' | 'below'

export interface Excursion {
  readonly side: Side
  /** The settings that were in force then. `extreme` is in their unit. */
  readonly basis: Basis
  /** The first sample beyond the limit. */
  readonly from: number
  /** The time of the next sample within the limit, or of the end of the data. */
  to: number
  /** No sample shows the value leaving the limits, so the excursion may have begun earlier. */
  readonly unseenStart: boolean
  /** With `gap` or `open` no return was seen, so it may have lasted longer. `changed` means new limits. */
  ending: 'returned' | 'gap' | 'open' | 'changed'
  extreme: number
  extremeAt: number
  /** The excursion is partly known only from hourly roll-ups, so its times are whole hours. */
  hourly: boolean
}

/** A value equal to a limit is within it. */
export function isBeyond(
  limits: Basis['limits'],
  side: Side,
  { min, max }: Pick<Tally, 'min' | 'max'>,
): boolean {
  return side === 'above' ? max > (limits?.max ?? Infinity) : min < (limits?.min ?? -Infinity)
}

export const SIDES: readonly Side[] = ['above', 'below']

/** Follows a channel's values in order, and lists each time they left the limits. */
export class Excursions {
  readonly list: Excursion[] = []
  readonly #current: Partial<Record<Side, Excursion>> = {}
  #basis: Basis
  #lastAt = -Infinity
  #heldUntil = -Infinity

  constructor(basis: Basis) {
    this.#basis = basis
  }

  /** The values that follow were recorded with this basis. */
  judgeBy(basis: Basis): void {
    const same = basis.unit === this.#basis.unit && isDeepStrictEqual(basis.limits, this.#basis.limits)
    if (!same) for (const side of SIDES) this.#end(side, 'changed')
    this.#basis = basis
  }

  add(tally: Tally, every: number, hourly: boolean): void {
    if (tally.count === 0) return
    // A single failed read does not split an excursion. More than that does, and so does a clock that went back.
    const unbroken = tally.firstAt >= this.#lastAt && tally.firstAt - this.#heldUntil < 1.5 * every
    this.#lastAt = tally.lastAt
    this.#heldUntil = tally.lastAt + (hourly ? every : tally.heldMs)
    for (const side of SIDES) {
      const beyond = isBeyond(this.#basis.limits, side, tally)
      if (!unbroken) this.#end(side, 'gap')
      else if (!beyond) this.#end(side, 'returned', tally.firstAt)
      if (beyond) this.#extend(side, tally, hourly, !unbroken)
    }
  }

  #extend(side: Side, tally: Tally, hourly: boolean, unseenStart: boolean): void {
    const [extreme, extremeAt] = side === 'above' ? [tally.max, tally.maxAt] : [tally.min, tally.minAt]
    let excursion = this.#current[side]
    if (!excursion) {
      excursion = {
        side,
        basis: this.#basis,
        from: tally.firstAt,
        to: tally.lastAt,
        unseenStart,
        ending: 'open',
        extreme,
        extremeAt,
        hourly,
      }
      this.#current[side] = excursion
      this.list.push(excursion)
    }
    if (side === 'above' ? extreme > excursion.extreme : extreme < excursion.extreme) {
      Object.assign(excursion, { extreme, extremeAt })
    }
    excursion.to = this.#heldUntil
    excursion.hourly ||= hourly
  }

  #end(side: Side, ending: Excursion['ending'], to?: number): void {
    const excursion = this.#current[side]
    if (!excursion) return
    excursion.ending = ending
    excursion.to = to ?? excursion.to
    this.#current[side] = undefined
  }
}
