import type { Clock } from '../../base/clock.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'

/** Rules may start an output this many times in a row, and earn one more start in each `EARNED_EVERY_MS`. */
const STARTS_IN_A_ROW = 10
const EARNED_EVERY_MS = 30 * SECOND
export const STEADY_MS = 15 * SECOND
const OVER_AFTER_MS = 2 * MINUTE

/** Notices a demand that comes and goes too fast for a relay, as a loose contact's does. */
export class Chatter {
  /** The rule whose demand began last. */
  rule = ''
  readonly #clock: Clock
  /** The time by which all the spent starts will have been earned back. */
  #evenAt = -Infinity
  #demandBeganAt = -Infinity
  #counted = true
  #noticed = false

  constructor(clock: Clock) {
    this.#clock = clock
  }

  get noticed(): boolean {
    return this.#noticed && this.#sinceDemand() < OVER_AFTER_MS
  }

  /** While the demand chatters, it starts the output only once it has stayed for a while. */
  get holdsBack(): boolean {
    return this.#noticed && this.#sinceDemand() < STEADY_MS
  }

  get changesInMs(): number {
    if (!this.noticed) return Infinity
    return (this.holdsBack ? STEADY_MS : OVER_AFTER_MS) - this.#sinceDemand()
  }

  demandBegan(rule: string): void {
    this.rule = rule
    this.#noticed = this.noticed
    this.#demandBeganAt = this.#clock.monotonic()
    this.#counted = false
    this.#noticed ||= this.#evenAt - this.#demandBeganAt > (STARTS_IN_A_ROW - 1) * EARNED_EVERY_MS
  }

  /** Counts a start. One that no new demand caused, such as a start after a rest, costs nothing. */
  started(): void {
    if (!this.#counted) this.#evenAt = Math.max(this.#evenAt, this.#clock.monotonic()) + EARNED_EVERY_MS
    this.#counted = true
  }

  #sinceDemand(): number {
    return this.#clock.monotonic() - this.#demandBeganAt
  }
}
