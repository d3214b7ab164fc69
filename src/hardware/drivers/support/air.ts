import type { ReadingShape } from '../../../base/profile/driver-shape.ts'
import type { Simulated } from '../../driver.ts'

/**
 * The readings of a thermometer and hygrometer in one. The range is wider than any such part is rated for:
 * past its rating it is less exact, but a hard frost or a fire must not pass for a broken sensor.
 */
export const AIR_READINGS: Readonly<Record<'temperature' | 'humidity', ReadingShape>> = {
  temperature: { quantity: 'temperature', unit: '°C', range: [-60, 130] },
  humidity: { quantity: 'humidity', unit: '%', decimals: 0, range: [0, 100] },
}

export const SIMULATED_AIR: Readonly<Record<string, Simulated>> = {
  temperature: { typical: 22, swing: 3, noise: 0.1 },
  humidity: { typical: 50, swing: -8, noise: 0.5 },
}

/** No air has 0 ppm, and 65,535 is a register that was never filled: both are a sensor that has not measured. */
export const CO2_READING: ReadingShape = { quantity: 'co2', unit: 'ppm', decimals: 0, range: [1, 65_534] }

export const SIMULATED_CO2: Simulated = { typical: 700, swing: 200, noise: 10 }
