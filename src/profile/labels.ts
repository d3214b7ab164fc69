/** What to call a device when speaking of it. */
import { type Language, languageOf } from '../runtime/language.ts'
import type { BaseProfile, OutputConfig, OutputKind, Quantity } from './profile.ts'

const QUANTITY_WORDS: Record<Quantity, readonly [en: string, ru: string] | undefined> = {
  temperature: ['temperature', 'температура'],
  humidity: ['humidity', 'влажность'],
  pressure: ['pressure', 'давление'],
  moisture: ['moisture', 'влажность почвы'],
  co2: ['CO₂', 'CO₂'],
  illuminance: ['light level', 'освещённость'],
  pm1: ['PM1', 'PM1'],
  pm25: ['PM2.5', 'PM2.5'],
  pm10: ['PM10', 'PM10'],
  voltage: ['voltage', 'напряжение'],
  current: ['current', 'ток'],
  power: ['power', 'мощность'],
  energy: ['energy', 'энергия'],
  frequency: ['frequency', 'частота'],
  'power-factor': ['power factor', 'коэффициент мощности'],
  level: ['level', 'уровень'],
  weight: ['weight', 'вес'],
  latency: ['latency', 'задержка'],
  memory: ['memory use', 'занято памяти'],
  disk: ['disk use', 'занято на диске'],
  undervoltage: ['under-voltage', 'просадка питания'],
  reachable: ['reachable', 'связь'],
  contact: undefined,
  state: undefined,
  other: undefined,
}

const RUSSIAN_KINDS: Record<OutputKind, string | undefined> = {
  pump: 'насос',
  valve: 'клапан',
  fan: 'вентилятор',
  heater: 'обогреватель',
  cooler: 'охладитель',
  light: 'свет',
  humidifier: 'увлажнитель',
  switch: undefined,
}

type Devices = Pick<BaseProfile, 'sensors' | 'outputs'>

export function outputLabel({ outputs }: Devices, output: OutputConfig, language: Language): string {
  const onlyOfItsKind = outputs.filter(other => other.kind === output.kind).length === 1
  const byKind = language === 'ru' && onlyOfItsKind ? RUSSIAN_KINDS[output.kind] : undefined
  return nameIn(output.names, language) ?? byKind ?? output.id
}

export function channelLabel({ sensors }: Devices, id: string, language: Language): string {
  const sensor = sensors.find(({ channels }) => channels.some(channel => channel.id === id))
  const channel = sensor?.channels.find(candidate => candidate.id === id)
  if (!sensor || !channel) return id
  const own = nameIn(channel.names, language)
  const [english, russian] = QUANTITY_WORDS[channel.quantity] ?? []
  if (own !== undefined || english === undefined) return own ?? id
  const device = nameIn(sensor.names, language) ?? sensor.id
  if (language === 'ru') return `${russian} (${device})`
  return device.includes(english) ? device : `${device} ${english}`
}

function nameIn(names: readonly string[], language: Language): string | undefined {
  return names.find(name => languageOf(name) === language)
}
