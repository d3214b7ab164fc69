import type { Cancel, Clock } from '../../base/clock.ts'

/** This fills a window of minutes at once, and takes only a few milliseconds. */
const STEPS_PER_TURN = 4

/** Does long work a few steps at a time, so that timers and readings are not held up. */
export class Backfill {
  readonly #clock: Clock
  readonly #jobs = new Map<string, Iterator<unknown>>()
  #cancel: Cancel | undefined

  constructor(clock: Clock) {
    this.#clock = clock
  }

  add(key: string, steps: Iterator<unknown>): void {
    this.#jobs.set(key, steps)
  }

  /** Drops the jobs that are no longer wanted, and begins on the rest. */
  run(wanted: { has(key: string): boolean }): void {
    for (const key of this.#jobs.keys()) if (!wanted.has(key)) this.#jobs.delete(key)
    this.#turn()
  }

  stop(): void {
    this.#cancel?.()
  }

  /** Jobs take turns, so that a short one does not wait for a long one. */
  #turn(): void {
    this.stop()
    let left = STEPS_PER_TURN
    for (const [key, steps] of this.#jobs) {
      if (left-- === 0) break
      this.#jobs.delete(key)
      if (!steps.next().done) this.#jobs.set(key, steps)
    }
    if (this.#jobs.size > 0) this.#cancel = this.#clock.after(0, () => this.#turn())
  }
}
