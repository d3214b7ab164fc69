/** Values inside messages. Each is a message itself, so it is worded for the same reader. */
import { formatDuration, SECOND } from './duration.ts'
import { type Language, languageOf } from './language.ts'
import { defineTexts, inEnglish, isMessage, type Message, type Text } from './messages.ts'

interface Amount {
  value: number
  unit: string
  decimals?: number | undefined
}

function amount({ value, unit, decimals }: Amount, decimalMark: string): string {
  const number = String(decimals === undefined ? value : Number(value.toFixed(decimals)))
  return `${number.replace('.', decimalMark)}${unit === '%' ? '' : ' '}${unit}`.trim()
}

const wholeSeconds = (ms: number): number => Math.max(1, Math.round(ms / SECOND)) * SECOND

const en = {
  amount: (p: Amount) => amount(p, '.'),
  measure: (p: Amount) => `${p.value} ${p.unit}`.trim(),
  duration: (p: { ms: number }) => formatDuration(wholeSeconds(p.ms)),
  exactDuration: (p: { ms: number }) => formatDuration(p.ms),
  unit: (p: { unit: string }) => p.unit,
  joined: (p: { parts: string[]; by: string }) => p.parts.join(p.by),
  cut: (p: { text: string; length: number }) => p.text.slice(0, p.length),
  device: (p: { id: string; names: readonly string[] }) => p.id,
  owners: (p: { en: string; ru?: string | undefined }) => p.en,
}

export const RUSSIAN_UNITS: Record<string, string> = {
  hPa: 'гПа',
  V: 'В',
  A: 'А',
  W: 'Вт',
  kWh: 'кВт·ч',
  Hz: 'Гц',
  lx: 'лк',
  ms: 'мс',
  kg: 'кг',
  '°C/min': '°C/мин',
  '%/min': '%/мин',
  'µg/m³': 'мкг/м³',
}

const RUSSIAN_TIMES: Record<string, string> = { d: 'сут', h: 'ч', m: 'мин', s: 'с', ms: 'мс' }
const russianTime = (english: string): string => english.replace(/[a-z]+/g, unit => ` ${RUSSIAN_TIMES[unit]}`)

const ru: typeof en = {
  amount: p => amount({ ...p, unit: RUSSIAN_UNITS[p.unit] ?? p.unit }, ','),
  measure: p => ru.amount(p),
  duration: p => russianTime(en.duration(p)),
  exactDuration: p => russianTime(en.exactDuration(p)),
  unit: p => RUSSIAN_UNITS[p.unit] ?? p.unit,
  joined: en.joined,
  cut: en.cut,
  device: p => p.names.find(name => languageOf(name) === 'ru') ?? p.id,
  owners: p => p.ru ?? p.en,
}

declare module './messages.ts' {
  interface Catalogue {
    values: typeof en
  }
}

const values = defineTexts('values', { en, ru })

export const amountText = (value: number, unit: string, decimals?: number): Message =>
  values.amount({ value, unit, decimals })
/** An amount as conditions show it, with a space before every unit. */
export const measureText = (value: number, unit: string): Message => values.measure({ value, unit })
export const durationText = (ms: number): Message => values.duration({ ms })
/** Words a duration without rounding it to whole seconds. */
export const exactDurationText = (ms: number): Message => values.exactDuration({ ms })
export const unitText = (unit: string): Message => values.unit({ unit })
export const joined = (parts: readonly Text[], by = ' '): Message => values.joined({ parts, by })
/** The English decides whether to cut, so that a longer language loses nothing of a text that fits. */
export const cutTo = (length: number, text: Text): Text =>
  inEnglish(text).length > length ? values.cut({ text, length }) : text
/** An English reader gets the id, and another the owner's name for the device in that language, if it has one. */
export const deviceText = ({ id, names = [] }: { id: string; names?: readonly string[] }): Message =>
  values.device({ id, names })
/** What the owner wrote in each language, such as a device's names. */
export const ownersText = (written: { en: string } & Partial<Record<Language, string>>): Message =>
  values.owners(written)

/** Names each device that `text` has only by its id. */
export function withDeviceNames(text: Text, namesOf: (id: string) => readonly string[]): Text {
  const named = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(named) : isMessage(value) ? withDeviceNames(value, namesOf) : value
  if (typeof text === 'string') return text
  const { id, names } = text.params
  if (text.key === 'values.device' && typeof id === 'string' && Array.isArray(names))
    return deviceText({ id, names: [...new Set([...(names as string[]), ...namesOf(id)])] })
  return {
    ...text,
    params: Object.fromEntries(Object.entries(text.params).map(([name, it]) => [name, named(it)])),
  }
}
