import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Cancel, Clock } from '../../base/clock.ts'
import type { Value } from '../../hardware/driver.ts'
import { isExcuse, type Measurement, type Reading } from '../reading.ts'
import { Conditioner, type ConditionerOptions } from './conditioner.ts'
import { textOf } from '../../base/errors.ts'
import { exactDurationText } from '../../base/texts.ts'
import { texts } from './texts.ts'

export interface ChannelOptions extends ConditionerOptions {
  readonly maxAge: number
  readonly clock: Clock
  readonly onChange: (channel: Channel) => void
}

/** One measured value. It is checked, calibrated and filtered, and goes stale after `maxAge`. */
export class Channel {
  readonly config: ChannelConfig
  /** Failed reads since the start, with those that the driver tried again by itself. */
  failures = 0
  readonly #options: ChannelOptions
  readonly #conditioner: Conditioner
  #reading: Reading = { status: 'stale', reason: texts.notRead }
  #last: Measurement | undefined
  #expired = false
  #excused = false
  #cancelExpiry: Cancel = () => {}

  constructor(options: ChannelOptions) {
    this.config = options.config
    this.#options = options
    this.#conditioner = new Conditioner(options)
    this.#expireLater()
  }

  get reading(): Reading {
    return this.#reading
  }

  get usable(): Measurement | undefined {
    return this.#expired ? undefined : this.#last
  }

  /** Whether the channel has a value, or a harmless reason for having none. */
  get sound(): boolean {
    return this.usable !== undefined || this.#excused
  }

  /** No good value has come for `maxAge`, and the driver has no harmless reason for it. */
  get broken(): boolean {
    return this.#expired && !this.#excused
  }

  take(raw: Value | undefined): void {
    const value = raw instanceof Error ? raw : this.#conditioner.condition(raw)
    this.#excused = isExcuse(value)
    if (value instanceof Error) {
      if (!this.#excused) this.failures++
      this.#reading = { status: 'failed', reason: textOf(value), last: this.#last }
    } else {
      const { clock } = this.#options
      this.#last = { value, at: clock.now(), monotonic: clock.monotonic() }
      this.#reading = { status: 'ok', ...this.#last }
      this.#expired = false
      this.#expireLater()
    }
    this.#options.onChange(this)
  }

  clearFilter(): void {
    this.#conditioner.clearFilter()
  }

  stop(): void {
    this.#cancelExpiry()
  }

  #expireLater(): void {
    const { clock, maxAge, onChange } = this.#options
    this.#cancelExpiry()
    this.#cancelExpiry = clock.after(maxAge, () => {
      this.#expired = true
      // Values from before an outage must not outvote the first one after it.
      this.clearFilter()
      if (this.#reading.status !== 'failed') {
        const reason = texts.stale({ time: exactDurationText(maxAge) })
        this.#reading = { status: 'stale', reason, last: this.#last }
      }
      onChange(this)
    })
  }
}
