import type { ChannelConfig } from '../../profile/profile.ts'
import type { Cancel, Clock } from '../../runtime/clock.ts'
import { formatDuration } from '../../runtime/duration.ts'
import { isExcuse, type Measurement, type Reading } from '../reading.ts'

type Range = readonly [number, number]

/** What Arduino libraries, and the bridges built on them, report for a probe that is not there. */
const NO_PROBE_CELSIUS = -127

export interface ChannelOptions {
  readonly config: ChannelConfig
  readonly maxAge: number
  /** What the part can measure at all. */
  readonly partRange: Range | undefined
  /** Simulated values come in the channel's own unit. */
  readonly alreadyCalibrated: boolean
  /** Another device's number, which may be a temperature though the profile gives it no unit. */
  readonly relayed?: boolean | undefined
  readonly clock: Clock
  readonly onChange: (channel: Channel) => void
}

/** One measured value: checked, calibrated and filtered on the way in, and never older than it admits. */
export class Channel {
  readonly config: ChannelConfig
  /** Failed reads since the start. */
  failures = 0
  readonly #options: ChannelOptions
  #reading: Reading = { status: 'stale', reason: 'It has not been read yet.' }
  #last: Measurement | undefined
  #recent: number[] = []
  #expired = false
  #excused = false
  #cancelExpiry: Cancel = () => {}

  constructor(options: ChannelOptions) {
    this.config = options.config
    this.#options = options
    this.#expireLater()
  }

  get reading(): Reading {
    return this.#reading
  }

  get usable(): Measurement | undefined {
    return this.#expired ? undefined : this.#last
  }

  /** It has a value, or a harmless reason for having none. */
  get sound(): boolean {
    return this.usable !== undefined || this.#excused
  }

  /** No good value has come for `maxAge`, and the driver has no harmless reason for it. */
  get broken(): boolean {
    return this.#expired && !this.#excused
  }

  take(raw: number | Error | undefined): void {
    const value = raw instanceof Error ? raw : this.#condition(raw)
    this.#excused = isExcuse(value)
    if (value instanceof Error) {
      if (!this.#excused) this.failures++
      this.#reading = { status: 'failed', reason: value.message, last: this.#last }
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
    this.#recent = []
  }

  stop(): void {
    this.#cancelExpiry()
  }

  #condition(raw: number | undefined): number | Error {
    const { config, partRange, alreadyCalibrated, relayed } = this.#options
    if (raw === undefined) return new Error('The driver gave no value.')
    if (!Number.isFinite(raw)) return new Error('The driver gave a value that is not a number.')
    const unlabelled = relayed && config.quantity === 'other' && config.unit === ''
    if (raw === NO_PROBE_CELSIUS && (config.quantity === 'temperature' || unlabelled))
      return new Error(`It gave ${raw}, which stands for a missing probe. Check the probe and its wiring.`)
    if (outside(raw, partRange)) return implausible(raw, partRange)
    const value = alreadyCalibrated ? raw : calibrated(raw, config)
    if (outside(value, config.range)) return implausible(value, config.range)
    if (config.median === 1) return value
    this.#recent = [...this.#recent, value].slice(-config.median)
    return median(this.#recent)
  }

  #expireLater(): void {
    const { clock, maxAge, onChange } = this.#options
    this.#cancelExpiry()
    this.#cancelExpiry = clock.after(maxAge, () => {
      this.#expired = true
      // Values from before an outage must not outvote the first one after it.
      this.clearFilter()
      if (this.#reading.status !== 'failed') {
        const reason = `No reading has come for ${formatDuration(maxAge)}.`
        this.#reading = { status: 'stale', reason, last: this.#last }
      }
      onChange(this)
    })
  }
}

function outside(value: number, range: Range | undefined): range is Range {
  return range !== undefined && (value < range[0] || value > range[1])
}

function implausible(value: number, [min, max]: Range): Error {
  const shown = Number(value.toPrecision(6))
  return new Error(
    `It gave ${shown}, outside the plausible ${min} to ${max}. Check the sensor and its wiring.`,
  )
}

function calibrated(raw: number, { calibrate: points = [], offset }: ChannelConfig): number {
  const above = points.findIndex(([x]) => x >= raw)
  const upper = above < 0 ? points.length - 1 : Math.max(above, 1)
  const [from, to] = [points[upper - 1], points[upper]]
  if (!from || !to) return raw + offset
  return from[1] + ((raw - from[0]) * (to[1] - from[1])) / (to[0] - from[0]) + offset
}

/** Of an even count, the lower middle: always a value that was really read. */
function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)] ?? NaN
}
