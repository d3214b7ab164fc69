import type { Cancel, Clock } from '../../../base/clock.ts'

/** This many reports pass at once, and then one more in each `EVERY_MS`. */
const BURST = 20
const EVERY_MS = 200

/** Limits a flooding device's reports. Past the cap only the latest waits, so the newest is never lost. */
export class RateCap {
  readonly #clock: Clock
  /** When the whole burst will be free again. */
  #restedAt = -Infinity
  #latest: () => void = () => {}
  #cancelWait: Cancel | undefined

  constructor(clock: Clock) {
    this.#clock = clock
  }

  run(report: () => void): void {
    this.#latest = report
    if (this.#cancelWait) return
    const now = this.#clock.monotonic()
    this.#restedAt = Math.max(this.#restedAt, now) + EVERY_MS
    const wait = this.#restedAt - now - BURST * EVERY_MS
    if (wait <= 0) return report()
    this.#cancelWait = this.#clock.after(wait, () => {
      this.#cancelWait = undefined
      this.#latest()
    })
  }

  cancel(): void {
    this.#cancelWait?.()
  }
}
