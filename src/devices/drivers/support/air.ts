import type { ReadingShape } from '../../../profile/driver-shape.ts'
import type { Simulated } from '../../driver.ts'

/** The readings of a thermometer and hygrometer in one, which can measure between these temperatures. */
export function airReadings(
  coldest: number,
  hottest: number,
): Record<'temperature' | 'humidity', ReadingShape> {
  return {
    temperature: { quantity: 'temperature', unit: '°C', range: [coldest, hottest] },
    humidity: { quantity: 'humidity', unit: '%', decimals: 0, range: [0, 100] },
  }
}

export const SIMULATED_AIR: Readonly<Record<string, Simulated>> = {
  temperature: { typical: 22, swing: 3, noise: 0.1 },
  humidity: { typical: 50, swing: -8, noise: 0.5 },
}

/** No air has 0 ppm: that is a sensor that has not measured. */
export function co2Reading(highest: number): ReadingShape {
  return { quantity: 'co2', unit: 'ppm', decimals: 0, range: [1, highest] }
}

export const SIMULATED_CO2: Simulated = { typical: 700, swing: 200, noise: 10 }
