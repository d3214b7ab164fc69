import type { ReadingShape } from '../../../profile/driver-shape.ts'
import type { Simulated } from '../../driver.ts'

/** The readings of a thermometer and hygrometer in one, which can measure between these temperatures. */
export function airReadings(coldest: number, hottest: number): Record<string, ReadingShape> {
  return {
    temperature: { quantity: 'temperature', unit: '°C', range: [coldest, hottest] },
    humidity: { quantity: 'humidity', unit: '%', decimals: 0, range: [0, 100] },
  }
}

export const SIMULATED_AIR: Readonly<Record<string, Simulated>> = {
  temperature: { typical: 22, swing: 3, noise: 0.1 },
  humidity: { typical: 50, swing: -8, noise: 0.5 },
}
