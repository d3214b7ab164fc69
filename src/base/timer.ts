import type { Cancel, Clock } from './clock.ts'

/** A timer for several callers, which fires once, at the earliest time that any of them asked for. */
export class Timer {
  readonly #clock: Clock
  readonly #task: () => void
  #dueAt = Infinity
  #cancel: Cancel | undefined
  #stopped = false

  constructor(clock: Clock, task: () => void) {
    this.#clock = clock
    this.#task = task
  }

  within(ms: number): void {
    const dueAt = this.#clock.monotonic() + ms
    if (this.#stopped || !(dueAt < this.#dueAt)) return
    this.cancel()
    this.#dueAt = dueAt
    this.#cancel = this.#clock.after(Math.ceil(ms), () => {
      this.#dueAt = Infinity
      this.#task()
    })
  }

  cancel(): void {
    this.#cancel?.()
    this.#dueAt = Infinity
  }

  /** Cancels the timer for good. */
  stop(): void {
    this.cancel()
    this.#stopped = true
  }
}
