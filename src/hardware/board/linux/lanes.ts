import { HerculesError } from '../../../base/errors.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'

/** Node does all file work on four threads. Hardware never gets the last one: the store needs it to sync. */
const MOST_RUNNING = 3
const MOST_WAITING_PER_LANE = 32

interface WaitingCall {
  readonly lane: string
  readonly start: () => void
}

/**
 * Queues calls that can hang in the kernel, where nothing can cancel them. A lane is a bus or a
 * device and runs one call at a time, so a stuck one holds one thread however often it is asked again.
 */
export class Lanes {
  readonly #running = new Set<string>()
  readonly #waiting: WaitingCall[] = []

  async run<T>(lane: string, call: () => Promise<T>, name: Text = lane): Promise<T> {
    if (this.#waiting.filter(each => each.lane === lane).length >= MOST_WAITING_PER_LANE)
      throw new HerculesError('BUS_STUCK', texts.busStuck({ name, count: MOST_WAITING_PER_LANE }))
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
    const next = this.#waiting.find(each => !this.#running.has(each.lane))
    if (!next || this.#running.size >= MOST_RUNNING) return
    this.#waiting.splice(this.#waiting.indexOf(next), 1)
    this.#running.add(next.lane)
    next.start()
  }
}
