import { HerculesError } from '../../../base/errors.ts'

/** Node does all file work on four threads. Hardware never gets the last one: the store needs it to sync. */
const MOST_RUNNING = 3
const MOST_WAITING_PER_LANE = 32

interface Turn {
  readonly lane: string
  readonly start: () => void
}

/**
 * Takes turns at calls that can hang in the kernel, where nothing can cancel them. A lane is a bus or a
 * device and runs one call at a time, so a stuck one holds one thread however often it is asked again.
 */
export class Lanes {
  readonly #running = new Set<string>()
  readonly #waiting: Turn[] = []

  async run<T>(lane: string, call: () => Promise<T>): Promise<T> {
    if (this.#waiting.filter(turn => turn.lane === lane).length >= MOST_WAITING_PER_LANE) {
      throw new HerculesError(
        'BUS_STUCK',
        `${lane} is stuck: ${MOST_WAITING_PER_LANE} requests are waiting for it. ` +
          'Check the wiring, then switch the power off and on.',
      )
    }
    await new Promise<void>(start => {
      this.#waiting.push({ lane, start })
      this.#startNext()
    })
    try {
      return await call()
    } finally {
      this.#running.delete(lane)
      this.#startNext()
    }
  }

  #startNext(): void {
    const next = this.#waiting.find(turn => !this.#running.has(turn.lane))
    if (!next || this.#running.size >= MOST_RUNNING) return
    this.#waiting.splice(this.#waiting.indexOf(next), 1)
    this.#running.add(next.lane)
    next.start()
  }
}
