import type { OutputKind, Quantity } from '../../base/profile/profile.ts'

/** How a quantity behaves when neither the driver nor the profile says. */
export interface Nature {
  readonly unit: string
  readonly typical: number
  readonly swing?: number
  readonly noise?: number
  readonly min?: number
  readonly max?: number
  /** Minutes in which about two thirds of a disturbance fades; an hour by default. */
  readonly settling?: number
  /** Left alone, the quantity sinks to this share of its typical value. */
  readonly sinksTo?: number
  /** The local hour of the daily peak; 15 by default. */
  readonly peakHour?: number
  /** Change per minute while an output of this kind is fully on. */
  readonly effects?: Readonly<Partial<Record<OutputKind, number>>>
}

export const PERCENTAGE: Nature = { unit: '%', typical: 50, noise: 0.2, min: 0, max: 100 }

/** Water in a pipe: nothing at rest, and 10 within seconds of a pump or a valve opening. */
export const FLOW: Nature = {
  unit: 'L/min',
  typical: 0,
  min: 0,
  settling: 0.02,
  effects: { pump: 500, valve: 500 },
}

const SWITCH: Nature = { unit: '', typical: 0 }

function dust(typical: number): Nature {
  const [swing, noise, fan] = [typical / 3, typical / 15, -typical / 40]
  return { unit: 'µg/m³', typical, swing, noise, min: 0, settling: 20, effects: { fan } }
}

export const NATURES: Readonly<Record<Quantity, Nature>> = {
  temperature: {
    unit: '°C',
    typical: 22,
    swing: 3,
    noise: 0.1,
    effects: { fan: -0.1, heater: 0.2, cooler: -0.4 },
  },
  humidity: { ...PERCENTAGE, swing: -8, noise: 0.5, settling: 30, effects: { fan: -0.5, humidifier: 1 } },
  moisture: { ...PERCENTAGE, typical: 45, settling: 36 * 60, sinksTo: 0.2, effects: { pump: 24, valve: 24 } },
  pressure: { unit: 'hPa', typical: 1013, swing: -0.8, noise: 0.1, min: 0 },
  co2: { unit: 'ppm', typical: 700, swing: 200, noise: 10, min: 400, settling: 30, effects: { fan: -10 } },
  illuminance: {
    unit: 'lx',
    typical: 100,
    swing: 700,
    noise: 3,
    min: 0,
    settling: 0.05,
    peakHour: 13,
    effects: { light: 10_000 },
  },
  pm1: dust(6),
  pm25: dust(9),
  pm10: dust(12),
  voltage: { unit: 'V', typical: 12, noise: 0.03, min: 0, settling: 1 },
  current: { unit: 'A', typical: 1.8, swing: 0.9, noise: 0.04, min: 0, settling: 1 },
  power: { unit: 'W', typical: 400, swing: 200, noise: 10, min: 0, settling: 1 },
  energy: { unit: 'kWh', typical: 0, min: 0, settling: Infinity },
  frequency: { unit: 'Hz', typical: 50, noise: 0.05, min: 0, settling: 1 },
  'power-factor': { unit: '', typical: 0.95, noise: 0.01, min: 0, max: 1, settling: 1 },
  level: { ...PERCENTAGE, typical: 70, settling: 24 * 60 },
  weight: { unit: 'kg', typical: 20, noise: 0.02, min: 0, settling: 24 * 60 },
  latency: { unit: 'ms', typical: 12, swing: 2, noise: 3, min: 0, settling: 1 },
  memory: { ...PERCENTAGE, typical: 25 },
  disk: { ...PERCENTAGE, typical: 20, noise: 0 },
  undervoltage: SWITCH,
  reachable: { ...SWITCH, typical: 1 },
  contact: SWITCH,
  state: SWITCH,
  other: { unit: '', typical: 50, noise: 0.2 },
}
