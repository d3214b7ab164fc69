import { messageOf } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'

/**
 * Handles one event at a time, at once. Switching an output is itself an event, which waits for the present
 * turn to end. Outputs move only at the end of a turn, so one that passes from rule to rule never blinks.
 */
export class TurnQueue {
  readonly #atEnd: () => void
  readonly #log: Log
  readonly #waiting: (() => void)[] = []
  #busy = false

  constructor(atEnd: () => void, log: Log) {
    this.#atEnd = atEnd
    this.#log = log
  }

  take(task: () => void): void {
    this.#waiting.push(task)
    if (this.#busy) return
    this.#busy = true
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      this.#guarded(next)
      this.#guarded(this.#atEnd)
    }
    this.#busy = false
  }

  /** Makes sure that the end of a turn is still to come. */
  finish(): void {
    this.take(() => {})
  }

  #guarded(task: () => void): void {
    try {
      task()
    } catch (error) {
      this.#log.error('A rule failed', { error: messageOf(error) })
    }
  }
}
