import type { ChannelConfig } from '../../base/profile/profile.ts'
import { converter, sameUnit } from '../../base/profile/units.ts'
import type { Relayed } from '../../hardware/driver.ts'
import { isFaultCode, type Measure, meansNoProbe, possibleRange, type Range } from './possible.ts'
import { texts } from './texts.ts'
import { badReading } from '../../hardware/drivers/support/values.ts'

/** A number with no unit is taken to be in these units, as the writer of a rule would assume. */
const USUAL_UNITS = ['°C', 'hPa']

export interface ConditionerOptions {
  readonly config: ChannelConfig
  /** What the part can measure at all. */
  readonly partRange: Range | undefined
  /** Simulated values come in the channel's own unit. */
  readonly alreadyCalibrated: boolean
}

/** Turns what a driver gave into a channel's value: checked, in the channel's unit, calibrated and filtered. */
export class Conditioner {
  readonly #options: ConditionerOptions
  readonly #range: Range | undefined
  #recent: number[] = []
  #lastRelayed: number | undefined

  constructor(options: ConditionerOptions) {
    this.#options = options
    this.#range = options.config.range ?? possibleRange(options.config)
  }

  condition(raw: number | Relayed | undefined): number | Error {
    if (raw === undefined) return badReading(texts.noValue)
    const value = isRelayed(raw) ? this.#fromDevice(raw) : this.#fromPart(raw)
    if (value instanceof Error) return value
    if (outside(value, this.#range)) return implausible(value, this.#range)
    if (isRelayed(raw)) this.#lastRelayed = raw.value
    const count = this.#options.config.median
    if (count === 1) return value
    this.#recent = [...this.#recent, value].slice(-count)
    return median(this.#recent)
  }

  clearFilter(): void {
    this.#recent = []
  }

  #fromPart(raw: number): number | Error {
    const { config, partRange, alreadyCalibrated } = this.#options
    if (!Number.isFinite(raw)) return badReading(texts.notNumber)
    if (config.quantity === 'temperature' && meansNoProbe(raw))
      return badReading(texts.noProbe({ value: raw }))
    if (outside(raw, partRange)) return implausible(raw, partRange)
    return alreadyCalibrated ? raw : calibrated(raw, config)
  }

  /** The unit and quantity in the device's message are used where the profile gives none. */
  #fromDevice({ value, unit, quantity = 'other' }: Relayed): number | Error {
    const { config } = this.#options
    const unlabelled = config.quantity === 'other'
    const sent: Measure = {
      quantity: unlabelled ? quantity : config.quantity,
      unit: unit ?? (config.calibrate ? '' : config.unit),
    }
    if (unlabelled && config.unit === '' && meansNoProbe(value)) return badReading(texts.noProbe({ value }))
    if (isFaultCode(value, sent, this.#lastRelayed)) return badReading(texts.faultCode({ value }))
    const range = unlabelled && !config.range && !config.calibrate ? possibleRange(sent) : undefined
    if (outside(value, range)) return implausible(value, range)
    const converted = unit === undefined ? value : inChannelUnit(value, unit, config)
    return converted instanceof Error ? converted : this.#fromPart(converted)
  }
}

/** A user's own driver may return anything. */
function isRelayed(raw: number | Relayed): raw is Relayed {
  return typeof raw === 'object' && raw !== null
}

function inChannelUnit(value: number, unit: string, config: ChannelConfig): number | Error {
  const converted = converter(unit, config.unit)?.(value)
  if (config.calibrate) {
    // A calibration that already converts the device's unit must not be fed a converted value.
    const result = calibrated(value, config)
    return converted === undefined || Math.abs(result - converted) < Math.abs(result - value)
      ? value
      : converted
  }
  if (converted !== undefined) return converted
  if (config.unit === '' && USUAL_UNITS.some(usual => sameUnit(unit, usual))) return value
  return badReading(texts.otherUnit({ sent: unit, own: config.unit }))
}

function outside(value: number, range: Range | undefined): range is Range {
  return range !== undefined && (value < range[0] || value > range[1])
}

function implausible(value: number, [min, max]: Range): Error {
  return badReading(texts.implausible({ value: Number(value.toPrecision(6)), min, max }))
}

function calibrated(raw: number, { calibrate: points = [], offset }: ChannelConfig): number {
  const above = points.findIndex(([x]) => x >= raw)
  const upper = above < 0 ? points.length - 1 : Math.max(above, 1)
  const [from, to] = [points[upper - 1], points[upper]]
  if (!from || !to) return raw + offset
  return from[1] + ((raw - from[0]) * (to[1] - from[1])) / (to[0] - from[0]) + offset
}

/** An even count gives the lower middle, so that the result is a value that was really read. */
function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)] ?? NaN
}
