/** The leads that many parts have alike. */
import type { Lead, PartWiring } from '../../../base/profile/part-wiring.ts'

export const GROUND: Lead = { name: 'GND', to: 'ground' }
const SDA: Lead = { name: 'SDA', to: 'sda' }
const SCL: Lead = { name: 'SCL', to: 'scl' }

/** The Pi has pull-up resistors on its I²C pins, so a part needs none. */
export function i2cWiring(supply: string, ...others: Lead[]): PartWiring {
  return { leads: [{ name: supply, to: '3v3' }, GROUND, SDA, SCL, ...others] }
}

/** The pin that chooses between a chip's two addresses. */
export function addressLead(name: string, isHigherAddress: boolean): Lead {
  return { name, to: isHigherAddress ? '3v3' : 'ground' }
}

export function serialWiring(supply: string, { levelShifter = false } = {}): PartWiring {
  return {
    leads: [
      { name: supply, to: '5v' },
      GROUND,
      { name: 'RX', to: 'tx', levelShifter },
      { name: 'TX', to: 'rx', levelShifter },
    ],
  }
}

/** A sensor that talks over one wire, which a resistor pulls up. */
export function dataWiring(supply: string, gpio: number, ohms: number): PartWiring {
  return {
    leads: [{ name: supply, to: '3v3' }, GROUND, { name: 'Data', to: gpio, resistor: { ohms, to: '3v3' } }],
  }
}

/** An output's wire. Only its resistor holds it at the safe level in the first seconds after power-on. */
export function controlLead(name: string, gpio: number, isSafeWhenLow: boolean): Lead {
  return { name, to: gpio, resistor: { ohms: 10_000, to: isSafeWhenLow ? 'ground' : '3v3' } }
}
