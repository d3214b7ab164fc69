/** Which numbers can be readings at all, whatever sent them. */
import type { Quantity } from '../../base/profile/profile.ts'
import { converter } from '../../base/profile/units.ts'

export type Range = readonly [number, number]

/** What a number measures. The unit is empty where nobody has said. */
export interface Measure {
  readonly quantity: Quantity
  readonly unit: string
}

interface Possible {
  readonly unit: string
  readonly range: Range
  /** This range is wide enough for each of the units that the quantity commonly comes in. */
  readonly inAnyUnit?: Range
  /** Numbers that parts send to signal a fault, though a real value can be the same. */
  readonly faultCodes?: readonly number[]
}

/** A calibrated probe goes on past its dry and wet points. */
const CALIBRATED_SHARE: Possible = { unit: '%', range: [-100, 200] }
const SHARE: Possible = { unit: '%', range: [0, 100] }
const DUST: Possible = { unit: 'µg/m³', range: [-100, 50_000] }

/** Each range is wide, because one that hides a real emergency does more harm than none. */
const POSSIBLE: Partial<Record<Quantity, Possible>> = {
  temperature: {
    unit: '°C',
    range: [-273.15, 2000],
    inAnyUnit: [-273.15, 3632],
    // These come from a DS18B20 that has restarted, and from the ends of a 16-bit register of hundredths.
    faultCodes: [85, 327.67, 655.35],
  },
  humidity: { unit: '%', range: [-10, 120] },
  moisture: CALIBRATED_SHARE,
  level: CALIBRATED_SHARE,
  pressure: { unit: 'hPa', range: [-1100, 1e6], inAnyUnit: [-110_000, 1e8] },
  co2: { unit: 'ppm', range: [1, 1e6], inAnyUnit: [0, 1e6], faultCodes: [32_767, 65_535] },
  illuminance: { unit: 'lx', range: [-1000, 1e6] },
  pm1: DUST,
  pm25: DUST,
  pm10: DUST,
  voltage: { unit: 'V', range: [-50_000, 50_000], inAnyUnit: [-1e6, 1e6], faultCodes: [6553.5] },
  current: { unit: 'A', range: [-10_000, 10_000], inAnyUnit: [-1e7, 1e7], faultCodes: [655.35] },
  power: { unit: 'W', range: [-1e7, 1e7] },
  energy: { unit: 'kWh', range: [-1e9, 1e9], inAnyUnit: [-1e12, 1e12] },
  frequency: { unit: 'Hz', range: [0, 1e10] },
  // Some meters give it in per cent.
  'power-factor': { unit: '%', range: [-100, 100] },
  weight: { unit: 'kg', range: [-1e6, 1e6], inAnyUnit: [-1e9, 1e9] },
  latency: { unit: 'ms', range: [0, 3_600_000] },
  memory: SHARE,
  disk: SHARE,
}

/** What Arduino libraries, and the bridges built on them, report for a probe that is not there, in °C and °F. */
const NO_PROBE = [-127, -196.6]
/** A fault code is believed as a real value if the value before it was this near. */
const NEAR = 0.1

/** Returns undefined for a quantity with no natural bounds, or in a unit that is not known. */
export function possibleRange({ quantity, unit }: Measure): Range | undefined {
  const possible = POSSIBLE[quantity]
  if (!possible) return undefined
  // Nothing says that a bare level is in per cent.
  if (unit === '') return possible === CALIBRATED_SHARE ? undefined : (possible.inAnyUnit ?? possible.range)
  const convert = converter(possible.unit, unit)
  return convert && [convert(possible.range[0]), convert(possible.range[1])]
}

export function meansNoProbe(value: number): boolean {
  return NO_PROBE.includes(value)
}

/** Whether another device sent a well-known fault code, which the value `before` it does not lead up to. */
export function isFaultCode(value: number, { quantity, unit }: Measure, before: number | undefined): boolean {
  const possible = POSSIBLE[quantity]
  const convert = possible && converter(unit, possible.unit)
  if (!convert || !possible.faultCodes?.includes(convert(value))) return false
  return before === undefined || Math.abs(convert(before) - convert(value)) > NEAR * convert(value)
}
