/** What to call a device when speaking of it. */
import { fold, type Language, languageOf } from '../language.ts'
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
  memory: ['memory use', 'использование памяти'],
  disk: ['disk use', 'использование диска'],
  undervoltage: ['under-voltage', 'просадка напряжения'],
  reachable: ['connection', 'связь'],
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
  alarm: undefined,
  switch: undefined,
}

/** Other quantities read badly before a device's name: "связь роутера", "CO₂ воздуха". */
const OF_A_THING: readonly Quantity[] = ['temperature', 'humidity', 'pressure', 'voltage', 'level', 'weight']

/** A word's ending, and what it becomes. The first that fits is used. */
type Endings = readonly (readonly [RegExp, string])[]

const ACCUSATIVE: Endings = [
  [/ая$/, 'ую'],
  [/яя$/, 'юю'],
  [/а$/, 'у'],
  [/я$/, 'ю'],
]

/** Only certain endings are listed: котёл drops a vowel, and дверь could be of either gender. */
const GENITIVE: Endings = [
  [/ая$/, 'ой'],
  [/ый$/, 'ого'],
  [/(?<=[гкхжчшщ])а$|(?<![мя])я$/, 'и'],
  [/а$/, 'ы'],
  [/(?<=ни)е$|(?<=тел)ь$|(?<=а)й$/, 'я'],
  [/(?<=ет)ь$/, 'и'],
  [/(?<=[бвгджзмнпрстфхчшщ]|[^оеё][клц])$/, 'а'],
]

const ADJECTIVE = /(ый|ий|ой|ая|яя|ое|ее|ые|[гкхжшчщ]ие|[дхжн]ние)$/

const DOORS = /\b(door|gate|lid|hatch)s?\b|(?<!\p{L})(двер|ворота|калитк|крышк|люк(?!с))/iu
const WINDOWS = /\b(window|vent)s?\b|(?<!\p{L})(окно|форточ)/iu

type Devices = Pick<BaseProfile, 'sensors' | 'outputs'>

export function outputLabel({ outputs }: Devices, output: OutputConfig, language: Language): string {
  const onlyOfItsKind = outputs.filter(other => other.kind === output.kind).length === 1
  const byKind = language === 'ru' && onlyOfItsKind ? RUSSIAN_KINDS[output.kind] : undefined
  return nameIn(output.names, language) ?? byKind ?? output.id
}

export function opens(names: readonly string[]): boolean {
  return names.some(name => DOORS.test(name) || WINDOWS.test(name))
}

/** Whether a relay works a door. It often only pulses an opener, so its state is not the door's. */
export function movesDoor({ id, names, kind }: Pick<OutputConfig, 'id' | 'names' | 'kind'>): boolean {
  return kind === 'switch' && [id, ...names].some(name => DOORS.test(name))
}

export function quantityLabel(quantity: Quantity, language: Language): string {
  return QUANTITY_WORDS[quantity]?.[language === 'ru' ? 1 : 0] ?? quantity
}

export function channelLabel({ sensors }: Devices, id: string, language: Language): string {
  const sensor = sensors.find(({ channels }) => channels.some(channel => channel.id === id))
  const channel = sensor?.channels.find(candidate => candidate.id === id)
  if (!sensor || !channel) return id
  const own = nameIn(channel.names, language)
  const words = QUANTITY_WORDS[channel.quantity]
  if (own !== undefined || !words) return own ?? id
  const [english, russian] = words
  const device = nameIn(sensor.names, language) ?? sensor.id
  if (language === 'en') return englishLabel(device, english)
  const alike = sensors.flatMap(({ channels }) => channels).filter(it => it.quantity === channel.quantity)
  const isRussian = languageOf(device) === 'ru'
  if (alike.length === 1 && !(isRussian && OF_A_THING.includes(channel.quantity))) return russian
  return `${russian} ${(isRussian && inflected(device, GENITIVE)) || device}`
}

/** A Russian name as the object of a verb: включи большую лампу. Any other name stays as it is. */
export function accusative(name: string): string {
  return inflected(name, ACCUSATIVE) ?? name
}

/** Splits a Russian name after its main noun: "большая лампа" and "в сарае". */
function splitAtNoun(name: string): [head: string[], rest: string[]] {
  const words = name.split(/\s+/)
  const length = words.findIndex(word => !ADJECTIVE.test(word)) + 1 || words.length
  return [words.slice(0, length), words.slice(length)]
}

/** The ending that agrees with a name: насос включён, лампа включена, реле включено, шторы включены. */
export function ending(name: string): '' | 'а' | 'о' | 'ы' {
  const noun = splitAtNoun(name.toLowerCase())[0].at(-1) ?? ''
  if (/(тель|вентиль|кабель|фонарь|модуль|уровень)$/.test(noun)) return ''
  if (noun === 'ворота') return 'ы'
  if (/[аяь]$/.test(noun)) return 'а'
  if (/[ое]$/.test(noun)) return 'о'
  return /[ыи]$/.test(noun) ? 'ы' : ''
}

export function onOrOff({ name, opens }: { name: string; opens: boolean }, on: boolean): string {
  const end = ending(name)
  if (opens) return `${on ? 'открыт' : 'закрыт'}${end}`
  if (!on) return `выключен${end}`
  return end ? `включен${end}` : 'включён'
}

function inflected(name: string, endings: Endings): string | undefined {
  const [head, rest] = splitAtNoun(name)
  const changed = head.map(word => {
    const [ending, replacement] = endings.find(([pattern]) => pattern.test(word)) ?? []
    return ending && word.replace(ending, replacement ?? '')
  })
  return changed.includes(undefined) ? undefined : [...changed, ...rest].join(' ')
}

/** Joins a device's name and its quantity without repeating a word, as in "light light level". */
function englishLabel(device: string, quantity: string): string {
  if (fold(quantity).split(' ').includes(fold(device))) return quantity
  return fold(device).includes(fold(quantity)) ? device : `${device} ${quantity}`
}

function nameIn(names: readonly string[], language: Language): string | undefined {
  return names.find(name => languageOf(name) === language)
}
