import { type Cancel, type Clock, every, within } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import type { Sensor, Values } from '../../hardware/driver.ts'
import { isExcuse } from '../reading.ts'
import { texts } from './texts.ts'

const READ_TIMEOUT_MS = 15_000
const CLOSE_TIMEOUT_MS = 2000
/** A failed read is tried again this soon, and a question gets a new read no more often. */
const SOON_MS = 5000
const FAILURES_BEFORE_REOPENING = 3

export interface SensorPollerOptions {
  readonly open: () => Promise<Sensor>
  readonly every: number
  readonly minEvery: number
  readonly clock: Clock
  readonly onResult: (result: Values | Error) => void
}

/** Reads one sensor on time, one read at a time, and reopens it when it keeps failing. */
export class SensorPoller {
  readonly #options: SensorPollerOptions
  readonly #soonMs: number
  readonly #stopTicking: Cancel
  #sensor: Promise<Sensor> | undefined
  #reading: Promise<void> | undefined
  #lastReadAt = -Infinity
  #failuresInARow = 0
  #cancelRetry: Cancel = () => {}
  #paused = false

  constructor(options: SensorPollerOptions) {
    this.#options = options
    this.#soonMs = Math.max(SOON_MS, options.minEvery)
    this.#stopTicking = every(options.clock, options.every, () => void this.read())
  }

  /** Never rejects: a failure is a result. */
  read(): Promise<void> {
    if (this.#paused) return Promise.resolve()
    this.#reading ??= this.#readOnce().then(result => {
      this.#reading = undefined
      if (!this.#paused) this.#options.onResult(result)
    })
    return this.#reading
  }

  /** Reads again, unless the last read is seconds old. An urgent read waits only for the part's minimum. */
  refresh(urgent: boolean): Promise<void> | undefined {
    const { clock, minEvery } = this.#options
    return clock.monotonic() - this.#lastReadAt >= (urgent ? minEvery : this.#soonMs)
      ? this.read()
      : undefined
  }

  /** Gives up the sensor's hardware, and reads nothing until `resume`. */
  async pause(): Promise<void> {
    this.#paused = true
    this.#cancelRetry()
    await this.#close()
  }

  resume(): void {
    this.#paused = false
    void this.read()
  }

  stop(): Promise<void> {
    this.#stopTicking()
    return this.pause()
  }

  async #readOnce(): Promise<Values | Error> {
    const { clock, open } = this.#options
    this.#cancelRetry()
    this.#lastReadAt = clock.monotonic()
    const sensor = (this.#sensor ??= Promise.resolve().then(open))
    try {
      const read = sensor.then(opened => opened.read())
      const values = await within(clock, READ_TIMEOUT_MS, read, texts.noAnswer)
      this.#failuresInARow = 0
      // A user's own driver may return anything.
      return { ...values }
    } catch (error) {
      const neverOpened = await Promise.race([sensor, Promise.resolve()]).then(
        () => false,
        () => true,
      )
      if (neverOpened) await this.#close()
      if (error instanceof Error && isExcuse(error)) return error
      if (++this.#failuresInARow % FAILURES_BEFORE_REOPENING === 0) await this.#close()
      this.#retrySoon()
      return error instanceof Error ? error : new Error(messageOf(error))
    }
  }

  #retrySoon(): void {
    const { clock, every: interval } = this.#options
    if (this.#paused || this.#failuresInARow >= FAILURES_BEFORE_REOPENING || interval < 2 * this.#soonMs)
      return
    this.#cancelRetry = clock.after(this.#soonMs, () => void this.read())
  }

  async #close(): Promise<void> {
    const closing = this.#sensor?.then(sensor => sensor.close?.())
    this.#sensor = undefined
    // A sensor that cannot even be closed has already been reported by its reads.
    if (closing) await within(this.#options.clock, CLOSE_TIMEOUT_MS, closing, 'It is stuck.').catch(() => {})
  }
}
