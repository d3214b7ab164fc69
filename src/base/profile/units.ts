/** Units as people write them, and numbers that carry one. */
import { HerculesError } from '../errors.ts'
import { type Field, readNumber, reject, scalar } from './fields.ts'
import { fieldTexts } from './field-texts.ts'

/** A unit's spellings, ours first, and how to reach it from the first unit of its family. */
type Definition = readonly [spellings: string, factor?: number, zero?: number]

const FAMILIES: readonly (readonly Definition[])[] = [
  [
    ['°C, degC, deg C, degrees C, celsius'],
    ['°F, degF, deg F, degrees F, fahrenheit', 1.8, 32],
    ['K, kelvin', 1, 273.15],
  ],
  [['%, %RH, % RH, RH, RH%, pct, percent']],
  [
    ['hPa, mbar, гПа'],
    ['Pa, Па', 100],
    ['kPa, кПа', 0.1],
    ['bar, бар', 0.001],
    ['psi', 1 / 68.947_573],
    ['mmHg, мм рт. ст., мм рт.ст.', 1 / 1.333_224],
    ['inHg', 1 / 33.863_89],
  ],
  [['V, В'], ['mV, мВ', 1000]],
  [['A, А'], ['mA, мА', 1000]],
  [['W, Вт'], ['kW, кВт', 0.001]],
  [['kWh, кВт·ч, кВтч, кВт*ч'], ['Wh, Вт·ч', 1000]],
  [['kg, кг'], ['g, г', 1000]],
  [['lx, lux, лк']],
  [['Hz, Гц']],
  [['µg/m³, ugm3, мкг/м³']],
  [['ppm']],
  [['ms, мс']],
]

const UNITS = FAMILIES.flatMap(family =>
  family.map(([spellings, factor = 1, zero = 0]) => ({
    spellings: spellings.split(', '),
    family,
    factor,
    zero,
  })),
)

const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, min: 60, h: 3600 }

/** A reading is multiplied by `factor`, and `zero` is added. A difference of readings is only multiplied. */
export interface Conversion {
  readonly factor: number
  readonly zero: number
}

/** A number as a profile has it. With no unit, it is in its channel's unit. */
export interface Amount {
  readonly value: number
  readonly unit?: string | undefined
}

/** Compares units as people type them: `C`, `°` or a Cyrillic `°С` for `°C`, and `ug/m3` for `µg/m³`. */
export function sameUnit(written: string, actual: string): boolean {
  const plain = (unit: string): string =>
    unit.normalize('NFKC').toLowerCase().replace(/[°º]/, '').replace('μ', 'u').replace('с', 'c')
  return written === '°' ? actual.startsWith('°') : plain(written) === plain(actual)
}

export function isUnit(text: string): boolean {
  return lookUp(text) !== undefined
}

/** Returns undefined if the units cannot be converted. Rates convert too: °C/h to °F/min. */
export function conversion(written: string, wanted: string): Conversion | undefined {
  if (sameUnit(written, wanted)) return { factor: 1, zero: 0 }
  const [from, to] = [lookUp(written), lookUp(wanted)]
  if (!from || from.family !== to?.family) return rateConversion(written, wanted)
  const factor = to.factor / from.factor
  return { factor, zero: to.zero - from.zero * factor }
}

/** Rounds the result, since 46.4 °F is exactly 8 °C and must not cross a limit by a rounding error. */
export function convert(value: number, { factor, zero }: Conversion): number {
  return factor === 1 && zero === 0 ? value : Number((value * factor + zero).toFixed(9))
}

export type Convert = (value: number) => number

/** Returns undefined if the units cannot be converted. A value with no unit is taken to be in `wanted`. */
export function converter(written: string, wanted: string): Convert | undefined {
  const found = conversion(written || wanted, wanted)
  return found && (value => convert(value, found))
}

/** `8`, `8 °C` or `46.4F`. */
export function amount(): Field<Amount> {
  return scalar('a number', readAmount)
}

function readAmount(text: string): Amount {
  const [, digits = '', unit] = Number.isFinite(readNumber(text))
    ? [text, text]
    : (/^([-+−]?[\d.,]+) *([^\d\s.,].{0,15})$/u.exec(text) ?? [])
  const value = readNumber(digits)
  return Number.isFinite(value) ? { value, unit } : reject(text, fieldTexts.amount)
}

/** The amount in a channel's unit. A `difference` of 1 °C is 1.8 °F, where a `reading` is 33.8 °F. */
export function inUnitOf(
  channel: { readonly id: string; readonly unit: string },
  { value, unit = channel.unit }: Amount,
  kind: 'reading' | 'difference' = 'reading',
): number {
  const found = conversion(unit, channel.unit)
  if (!found) throw wrongUnit(channel.id, channel.unit, unit)
  return convert(value, kind === 'reading' ? found : { ...found, zero: 0 })
}

export function wrongUnit(subject: string, actual: string, written: string): HerculesError {
  const message = actual
    ? fieldTexts.otherUnit({ subject, actual, written })
    : fieldTexts.noUnit({ subject, written })
  return new HerculesError('WRONG_UNIT', message)
}

function rateConversion(written: string, wanted: string): Conversion | undefined {
  const [from, to] = [written, wanted].map(unit => {
    const [, of = '', per = ''] = /^(.*)\/(s|min|h)$/.exec(unit) ?? []
    const seconds = SECONDS_IN[per]
    return seconds === undefined ? undefined : { of, seconds }
  })
  const found = from && to && conversion(from.of, to.of)
  return found && { factor: (found.factor * to.seconds) / from.seconds, zero: 0 }
}

function lookUp(text: string): (typeof UNITS)[number] | undefined {
  return UNITS.find(({ spellings }) => spellings.some(spelling => sameUnit(text, spelling)))
}
