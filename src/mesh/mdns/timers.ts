import type { Cancel, Clock } from '../../runtime/clock.ts'

const REPEAT_AFTER_MS = [1000, 3000]

/** Timers that end together. */
export class Timers {
  readonly #clock: Clock
  readonly #pending = new Set<Cancel>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  after(ms: number, task: () => void): void {
    const cancel = this.#clock.after(ms, () => {
      this.#pending.delete(cancel)
      task()
    })
    this.#pending.add(cancel)
  }

  /** Now and twice more, because nobody acknowledges multicast and Wi-Fi loses much of it. */
  thrice(task: () => void): void {
    task()
    for (const ms of REPEAT_AFTER_MS) this.after(ms, task)
  }

  cancel(): void {
    for (const cancel of this.#pending) cancel()
    this.#pending.clear()
  }
}
