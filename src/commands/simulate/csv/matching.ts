/** Matches a file's columns to a profile's channels. */
import type { ChannelConfig, SensorConfig } from '../../../base/profile/profile.ts'
import { converter } from '../../../base/profile/units.ts'
import { fold } from '../../../base/language.ts'
import { stem } from '../../../base/stem.ts'
import { IMPLIED_TERMS, LINK_WORDS, QUANTITY_WORDS } from '../../../assistant/grammar/thesaurus.ts'
import type { Column } from './columns.ts'
import { badCsv, quoted } from './rows.ts'

/** The owner's statement that a column, given by its heading or its number, holds a channel. */
export interface ColumnChoice {
  readonly name: string
  readonly channel: ChannelConfig
  readonly unit: string | undefined
}

export interface Match {
  readonly column: Column
  readonly channel: ChannelConfig
  /** The unit that the owner gave, which overrides whatever the file says. */
  readonly unit?: string | undefined
}

const LINKS = LINK_WORDS.split(', ')
const MOST_LISTED = 20
const ROW_NUMBER = /^(#|n|no\.?|id|index|row|seq|record|table)$/
/** Only these quantities are recognised by name. Words such as "level" or "current" are too vague. */
const NAMED_QUANTITIES = ['temperature', 'humidity', 'pressure', 'co2', 'illuminance', 'voltage'] as const

export function matchColumns(
  columns: readonly Column[],
  sensors: readonly SensorConfig[],
  choices: readonly ColumnChoice[],
  madeUp: readonly ChannelConfig[],
): Match[] {
  const chosen = choices.map(choice => choose(columns, choice))
  const channels = sensors.flatMap(sensor => sensor.channels).filter(channel => !madeUp.includes(channel))
  const matches = [...chosen]
  // The surest labels go first: a column called "fridge" wins over one called "temperature".
  for (const labelsOf of [ownLabels, composedLabels, quantityLabels]) {
    const labels = new Map(channels.map(channel => [channel, new Set(labelsOf(channel, sensors).map(keyOf))]))
    const free = columns.filter(column => !matches.some(match => match.column === column))
    const keys = new Map(free.map(column => [column, [column.name, ...column.aliases].map(keyOf)]))
    for (const [channel, known] of labels) {
      if (matches.some(match => match.channel === channel)) continue
      const [column, rival] = free.filter(it => keys.get(it)?.some(key => known.has(key)))
      if (column && rival) throw twoColumns(column, rival, channel)
      if (column) matches.push({ column, channel })
    }
  }
  if (matches.length > 0)
    return matches.sort((a, b) => channels.indexOf(a.channel) - channels.indexOf(b.channel))
  const ids = channels.map(({ id }) => id)
  throw badCsv(
    `No column is named after a channel. The file has ${listed(columns)}; the profile has ${ids.join(', ') || 'none'}. ` +
      'Say which is which with --column NAME=CHANNEL.',
  )
}

/**
 * Stops a replay that would make up a channel's values while a column that may hold the real ones lies unused.
 * `holds` says whether a column's cells are states, or else numbers.
 */
export function checkUnused(
  unused: readonly Column[],
  unmatched: readonly ChannelConfig[],
  holds: (column: Column, kind: 'states' | 'numbers') => boolean,
): void {
  const doubts = unmatched.flatMap(channel => {
    const fitting = unused.filter(
      it => mayBe(it, channel) && holds(it, channel.binary ? 'states' : 'numbers'),
    )
    return fitting[0] ? { id: channel.id, fitting, choice: choiceOf(fitting[0], channel.id) } : []
  })
  if (doubts.length === 0) return
  const lines = doubts.map(
    ({ id, fitting, choice }) =>
      `${id} has no column, and ${listed(fitting)} may be it. Add --column ${choice}, or --made-up ${id}.`,
  )
  throw badCsv(lines.join('\n'))
}

/** Only a unit that does not fit, or the name of another quantity, rules a column out. */
function mayBe({ name, unit }: Column, channel: ChannelConfig): boolean {
  if (unit) return !channel.binary && (channel.unit === '' || converter(unit, channel.unit) !== undefined)
  if (ROW_NUMBER.test(fold(name))) return false
  const words = keyOf(name).split(' ')
  const named = NAMED_QUANTITIES.filter(quantity =>
    wordsFor({ quantity }).some(word => words.includes(keyOf(word))),
  )
  const meant = [channel.quantity, ...(IMPLIED_TERMS[channel.quantity] ?? [])]
  const unknown = channel.quantity === 'other'
  return unknown || named.length === 0 || named.some(quantity => meant.includes(quantity))
}

function choose(columns: readonly Column[], { name, channel, unit }: ColumnChoice): Match {
  const exact = columns.filter(column => fold(column.name) === fold(name))
  const loose = columns.filter(column => column.aliases.some(alias => alias && fold(alias) === fold(name)))
  const [column, rival] = exact.length > 0 ? exact : loose
  if (!column) throw badCsv(`--column: There is no column ${quoted(name)}. The file has ${listed(columns)}.`)
  if (rival) throw twoColumns(column, rival, channel)
  return { column, channel, unit }
}

function ownLabels({ id, names }: ChannelConfig): string[] {
  return [id, ...names]
}

/** Joins a device's name with the quantity, as in "fridge temperature" or "температура воздуха". */
function composedLabels(channel: ChannelConfig, sensors: readonly SensorConfig[]): string[] {
  const deviceNames = sensors.find(({ id }) => id === channel.device)?.names ?? []
  return [channel.device, ...deviceNames].flatMap(name => wordsFor(channel).map(word => `${name} ${word}`))
}

/** Gives labels such as "temperature" or "light_lux", if only one channel measures that quantity. */
function quantityLabels(channel: ChannelConfig, sensors: readonly SensorConfig[]): string[] {
  const alike = sensors.flatMap(sensor => sensor.channels).filter(it => it.quantity === channel.quantity)
  if (alike.length > 1) return []
  const terms = /\p{L}/u.test(channel.unit) ? (IMPLIED_TERMS[channel.quantity] ?? []) : []
  const words = wordsFor(channel)
  return [...words, ...terms.flatMap(term => [...words, channel.unit].map(word => `${term} ${word}`))]
}

function wordsFor({ quantity }: Pick<ChannelConfig, 'quantity'>): string[] {
  return QUANTITY_WORDS[quantity].split(', ')
}

/** Makes a key that is equal for the same words in any order, case or inflection. */
function keyOf(label: string): string {
  const words = fold(label).match(/[\p{L}\d]+/gu) ?? []
  const meant = words.filter(word => !LINKS.includes(word))
  return (meant.length > 0 ? meant : words).map(stem).sort().join(' ')
}

function twoColumns(one: Column, other: Column, { id }: ChannelConfig): Error {
  const [first, second] = [one, other].map(
    it => quoted(it.name) + (it.owner ? '' : ` (column ${it.index + 1})`),
  )
  const example = `--column ${choiceOf(one, id)}`
  return badCsv(`Both ${first} and ${second} could be ${id}. Choose one, as in ${example}.`)
}

function choiceOf({ owner, name, index }: Column, id: string): string {
  if (!owner) return `${index + 1}=${id}`
  return name.includes(' ') ? `"${name}=${id}"` : `${name}=${id}`
}

function listed(columns: readonly Column[]): string {
  const names = columns.slice(0, MOST_LISTED).map(({ name }) => quoted(name))
  return [...names, ...(columns.length > MOST_LISTED ? ['…'] : [])].join(', ')
}
