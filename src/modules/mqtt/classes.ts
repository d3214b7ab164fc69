/** Home Assistant's device classes. It drops an entity whose unit does not fit its class. */
import type { Quantity } from '../../base/profile/profile.ts'
import type { Entity, Property } from '../../control/entities/entity.ts'

type Classes = Readonly<Record<string, readonly string[]>>

/** This uses the micro sign, which older Home Assistants need and newer ones turn into the Greek letter. */
const DUST = ['µg/m³']

/** By quantity: each class, with the units that it takes. */
const CLASSES: Partial<Record<Quantity, Classes>> = {
  temperature: { temperature: ['°C', '°F', 'K'] },
  humidity: { humidity: ['%'] },
  moisture: { moisture: ['%'] },
  pressure: { atmospheric_pressure: ['hPa', 'mbar', 'mmHg', 'inHg'], pressure: ['Pa', 'kPa', 'bar', 'psi'] },
  co2: { carbon_dioxide: ['ppm'] },
  illuminance: { illuminance: ['lx'] },
  pm1: { pm1: DUST },
  pm25: { pm25: DUST },
  pm10: { pm10: DUST },
  voltage: { voltage: ['V', 'mV'] },
  current: { current: ['A', 'mA'] },
  power: { power: ['W', 'kW'] },
  energy: { energy: ['Wh', 'kWh', 'MWh'] },
  frequency: { frequency: ['Hz', 'kHz'] },
  'power-factor': { power_factor: ['', '%'] },
  level: { distance: ['mm', 'cm', 'm'], volume_storage: ['L', 'mL', 'm³'] },
  weight: { weight: ['g', 'kg', 'lb'] },
  latency: { duration: ['ms', 's'] },
}

/** Other ways to write a unit, in small letters. */
const SPELLINGS: Classes = {
  '°C': ['c', '°c', '°с', '℃', 'celsius'],
  '°F': ['f', '°f', '℉', 'fahrenheit'],
  '%': ['%rh', '% rh', 'rh'],
  'µg/m³': ['ug/m3', 'µg/m3', 'μg/m³', 'мкг/м³'],
  lx: ['lux', 'лк'],
  hPa: ['hpa', 'гпа'],
  bar: ['бар'],
  V: ['v', 'в'],
  A: ['a', 'а'],
  W: ['w', 'вт'],
  kW: ['kw', 'квт'],
  kWh: ['kwh', 'квт·ч', 'квтч'],
  L: ['l', 'л'],
  cm: ['см'],
  kg: ['кг'],
}

const BINARY_CLASSES: Partial<Record<Quantity, string>> = {
  reachable: 'connectivity',
  undervoltage: 'problem',
}

/** A contact sensor can be fitted to anything, so its class is guessed from its names. */
const CONTACT_CLASSES = Object.entries({
  door: /\bdoor\b|двер/i,
  window: /\bwindow\b|окно/i,
  moisture: /\b(leak|flood)\b|протечк/i,
  motion: /\bmotion\b|движени/i,
})

/** A unit that no class takes is shown as it is, with no class. */
export function numericClass({ quantity = 'other', unit: written = '' }: Property): object {
  const spelt = Object.entries(SPELLINGS).find(([, others]) => others.includes(written.toLowerCase()))?.[0]
  const unit = spelt ?? written
  const found = Object.entries(CLASSES[quantity] ?? {}).find(([, units]) => units.includes(unit))?.[0]
  return {
    device_class: found,
    unit_of_measurement: (found ? unit : written) || undefined,
    state_class: quantity === 'energy' ? 'total_increasing' : 'measurement',
  }
}

export function binaryClass({ id, names }: Entity, { quantity = 'other' }: Property): string | undefined {
  const words = [id, ...names].join(' ').replaceAll('_', ' ')
  return BINARY_CLASSES[quantity] ?? CONTACT_CLASSES.find(([, pattern]) => pattern.test(words))?.[0]
}
