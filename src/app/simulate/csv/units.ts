import { conversion } from '../../../devices/simulation/natures.ts'
import { sameUnit } from '../../../rules/spelling.ts'

/** Each unit's spellings, ours first. Those in one list convert through the first of them. */
const FAMILIES = [
  ['°C, degC, deg C, celsius', '°F, degF, deg F, fahrenheit', 'K, kelvin'],
  ['%, %RH, % RH, RH, RH%'],
  ['hPa, mbar, гПа', 'Pa, Па', 'kPa, кПа', 'bar, бар', 'psi', 'mmHg, мм рт. ст., мм рт.ст.', 'inHg'],
  ['V, В', 'mV, мВ'],
  ['A, А', 'mA, мА'],
  ['W, Вт', 'kW, кВт'],
  ['kWh, кВт·ч, кВтч, кВт*ч', 'Wh, Вт·ч'],
  ['kg, кг', 'g, г'],
  ['lx, lux, лк'],
  ['Hz, Гц'],
  ['µg/m³, мкг/м³'],
  ['ppm'],
  ['ms, мс'],
]

const UNITS = FAMILIES.flatMap(family => {
  const units = family.map(spellings => spellings.split(', '))
  const base = units[0]?.[0] ?? ''
  return units.map(spellings => ({ spellings, base, ...conversion(base, spellings[0] ?? '') }))
})

export type Convert = (value: number) => number

/** Whether the text is a unit, and not some other remark in a column's heading. */
export function isUnit(text: string): boolean {
  return lookUp(text) !== undefined
}

/** Undefined if one cannot be turned into the other. */
export function converter(written: string, wanted: string): Convert | undefined {
  const [from, to] = [lookUp(written), lookUp(wanted)]
  if (written === '' || sameUnit(written, wanted) || (from && from === to)) return value => value
  if (!from || from.base !== to?.base) return undefined
  const convert: Convert = value => ((value - (from.zero ?? 0)) / from.factor) * to.factor + (to.zero ?? 0)
  // 46.4 °F is exactly 8 °C, and must not cross a limit by a rounding error.
  return value => Number(convert(value).toFixed(9))
}

function lookUp(text: string): (typeof UNITS)[number] | undefined {
  return UNITS.find(({ spellings }) => spellings.some(spelling => sameUnit(text, spelling)))
}
