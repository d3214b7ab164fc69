/** The series that a table holds, with the names and units that it gives them. */
import { isUnit } from '../../../base/profile/units.ts'
import { fold } from '../../../base/language.ts'
import { readAmount } from './numbers.ts'
import { badCsv, type Row } from './rows.ts'
import type { Table } from './table.ts'

export interface Column {
  readonly name: string
  /** Other names for the column: its number, and the other headings above it. */
  readonly aliases: readonly string[]
  readonly index: number
  /** The unit that the column's heading states. */
  readonly unit: string
  /** The columns whose cells may state this column's unit; `ownUnitAt` is the one that surely does. */
  readonly unitsAt: readonly number[]
  readonly ownUnitAt?: number | undefined
  /** If several sensors share the column, these cells mark the rows of this sensor. */
  readonly owner?: { readonly at: readonly number[]; readonly cells: readonly string[] }
}

const MOST_COLUMNS = 1000
const VALUE = /^(_?value|state|reading|значение)$/
const UNIT = /(^|_|temp|pressure)(units?|unit_of_measurement|uom|единица)$/
/** Headings of a column of sensor names. Those in `OWNER_IF_TEXT` can also head a column of readings. */
const OWNER = /^(channel|(entity|sensor|device|node)_?(id|name)|канал)$/
const OWNER_IF_TEXT = /^(sensor|device|probe|node|location|room|name|датчик|устройство|место)$/
/** InfluxDB's own columns. All other columns of its export name the series. */
const INFLUX_OWN = /^(|result|table|_start|_stop|_time|_value)$/
/** Matches Fahrenheit anywhere in a heading: `TempF`, `temp_f_avg`, `Fahrenheit reading`. */
const FAHRENHEIT =
  /(?:deg(?:rees)?[ ._]?|° ?|(?<=temp(?:erature)?[ _]?))F(?![a-z])|(?:degrees )?fahr[a-z]*|фаренгейт[а-я]*/i
/** Matches a unit that cannot be converted, so that it is not silently ignored: `Humidity (g/m3)`. */
const STRANGE_UNIT = /^(.*?) ?[([](\p{L}{1,3}\/\p{L}{1,3}\d?|pp[bt])[)\]]$/u

export function columnsOf(table: Table): Column[] {
  const titles = table.headings[0]?.cells.map(cell => fold(cell).replaceAll(' ', '_')) ?? []
  const where = (test: (title: string, at: number) => boolean): number[] =>
    titles.flatMap((title, at) => (test(title, at) ? at : []))
  const isText = (at: number): boolean => table.rows.every(({ cells }) => !readAmount(cells[at] ?? ''))
  const unitsAt = where(title => UNIT.test(title))
  const [valueAt] = where(title => VALUE.test(splitUnit(title).name.replace(/_$/, '')))
  const ownersAt = where((title, at) => {
    if (unitsAt.includes(at) || at === table.time.date) return false
    if (titles.includes('_value')) return !INFLUX_OWN.test(title)
    return OWNER.test(title) || (OWNER_IF_TEXT.test(title) && (valueAt !== undefined || isText(at)))
  })
  const plain = plainColumns(table, unitsAt).filter(({ index }) => !ownersAt.includes(index))
  const owners = ownersIn(table.rows, ownersAt)
  const value = plain.find(({ index }) => index === valueAt)
  const isKeyed = value && ownersAt.length > 0
  const count = isKeyed ? owners.length : owners.length * plain.length
  if (count > MOST_COLUMNS)
    throw badCsv(`It has ${count} columns or channels, and the limit is ${MOST_COLUMNS}. Remove some.`)
  if (isKeyed) return owners.map(cells => keyedColumn(value, { at: ownersAt, cells }))
  if (owners.length === 1) return plain
  return owners.flatMap(cells => plain.map(column => sharedColumn(column, { at: ownersAt, cells })))
}

export function rowsOf<Kind extends Row>({ owner }: Column, rows: readonly Kind[]): readonly Kind[] {
  if (!owner) return rows
  return rows.filter(({ cells }) => owner.at.every((at, part) => (cells[at] ?? '') === owner.cells[part]))
}

function ownersIn(rows: readonly Row[], ownersAt: readonly number[]): string[][] {
  const names = new Set(rows.map(({ cells }) => ownersAt.map(at => cells[at] ?? '').join('\n')))
  return [...names].map(name => name.split('\n'))
}

/** Makes a series from a file with a row per reading, like our report or Home Assistant's or InfluxDB's. */
function keyedColumn(value: Column, owner: NonNullable<Column['owner']>): Column {
  const parts = owner.cells.filter(Boolean).map(cell => cell.replace(/^\w*sensor\./, ''))
  const named = parts.map(splitUnit)
  const names = named.map(({ name }) => name).filter(Boolean)
  const [first = '', ...others] = names
  const [ownUnitAt] = value.unitsAt
  return {
    ...value,
    name: owner.cells.filter(Boolean).join(' '),
    aliases: [...parts, first, ...others.map(other => `${other} ${first}`)],
    unit: ownUnitAt === undefined ? value.unit || (named.find(({ unit }) => unit)?.unit ?? '') : value.unit,
    ownUnitAt,
    owner,
  }
}

/** One sensor's part of a column that several share, as in `time,room,temperature`. */
function sharedColumn(column: Column, owner: NonNullable<Column['owner']>): Column {
  const [whose, what = ''] = [owner.cells.join(' '), column.aliases[0]]
  return { ...column, name: `${whose} ${column.name}`.trim(), aliases: [`${whose} ${what}`, what], owner }
}

function plainColumns({ headings, rows, time }: Table, unitsAt: readonly number[]): Column[] {
  const width = Math.max(...[...headings, ...rows.slice(0, 1)].map(row => row.cells.length))
  // Higher rows with one cell are skipped: they are titles, and may mention a channel such as the fridge.
  const titles = headings.filter((row, at) => at === 0 || row.cells.filter(Boolean).length > 1)
  const unitsRow = titles.length > 1 && titles[0]?.cells.some(cell => cell && !splitUnit(cell).name)
  return Array.from({ length: width }, (_, index) => index)
    .filter(index => index !== time.date && index !== time.clock && !unitsAt.includes(index))
    .map(index => ({
      ...describe(titles, unitsRow ? 1 : 0, index),
      unitsAt,
      ownUnitAt: unitsAt.find(at => at === index + 1),
    }))
}

/** Describes a column. The row of names may have a row of units below it, and one of groups above. */
function describe(headings: readonly Row[], namesRow: number, index: number): Omit<Column, 'unitsAt'> {
  const cells = headings.map(row => row.cells[index] ?? '')
  const parts = cells.map(splitUnit)
  const [name = '', group = ''] = parts.slice(namesRow).map(part => part.name)
  const number = String(index + 1)
  return {
    name: cells[namesRow] || number,
    aliases: [name || group, `${group} ${name}`.trim(), number],
    index,
    unit: parts.find(part => part.unit)?.unit ?? '',
  }
}

/** Splits a heading such as `Fridge (°C)`, `fridge [C]`, `Fridge, °C`, `temp_c`, or a unit alone. */
function splitUnit(heading: string): { name: string; unit: string } {
  const words = heading.slice(0, 200).replace(/\s*[)\]]$/, '')
  for (const { index, 0: separator } of words.matchAll(/^[([]?|[ ,_/([]+|(?=[°%])/g)) {
    const unit = words.slice(index + separator.length)
    // A lone letter after a space is rarely a unit: "Probe A" is not in amperes.
    const doubtful = separator === ' ' && /^[^CF%]$/.test(unit)
    if (isUnit(unit) && !doubtful) return { name: words.slice(0, index), unit }
  }
  if (FAHRENHEIT.test(words)) return { name: words.replace(FAHRENHEIT, ' ').trim(), unit: '°F' }
  const [, name = heading, unit = ''] =
    /^(.*?) ?[([,] ?(°.)[ ,)\]]/.exec(heading.slice(0, 200)) ?? STRANGE_UNIT.exec(heading.slice(0, 200)) ?? []
  return { name, unit }
}
