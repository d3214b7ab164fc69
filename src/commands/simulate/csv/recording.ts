/** A file of recorded readings, as the channels of a profile would have seen them. */
import type { BaseProfile, ChannelConfig } from '../../../base/profile/profile.ts'
import { HerculesError } from '../../../base/errors.ts'
import { readTextFile } from '../../../base/text-file.ts'
import { type Column, columnsOf, rowsOf } from './columns.ts'
import { type DateOrder, readOffset } from './dates.ts'
import { checkUnused, type ColumnChoice, type Match, matchColumns } from './matching.ts'
import { type DecimalMark, isMissing, markOf, readAmount, readSwitch } from './numbers.ts'
import { badCsv, quoted, type Row, tooMuch } from './rows.ts'
import { roughly, type Series, seriesOf, withoutStrayBlanks } from './series.ts'
import { findTable, type Table } from './table.ts'
import { type TimedRow, timeRows } from './times.ts'
import { checkPreamble, valueReader } from './values.ts'

/** These limits are needed because the whole file is held in memory, and a Pi has little. */
const MAX_BYTES = 30_000_000
const MOST_LINES = 300_000
const MOST_READINGS = 1_000_000
const MOST_NAMED = 5

/** Options that say how to read an ambiguous file. */
export interface CsvOptions {
  /** The encoding of a file with no byte-order mark. It is UTF-8 by default. */
  readonly encoding?: string | undefined
  readonly columns?: readonly ColumnChoice[] | undefined
  /** Channels that are to be simulated, even if a column seems to hold them. */
  readonly madeUp?: readonly ChannelConfig[] | undefined
  readonly dates?: DateOrder | undefined
  readonly decimal?: DecimalMark | undefined
  /** The zone or offset of times that name none. It is the profile's by default. */
  readonly timezone?: string | undefined
  readonly maxGapMs?: number | undefined
}

interface RecordedChannel extends Series {
  readonly channel: string
  readonly column: string
}

export interface Recording {
  readonly file: string
  readonly channels: readonly RecordedChannel[]
  /** What was left out or put in order, for the owner to check. */
  readonly notes: readonly string[]
}

export function readRecording(file: string, profile: BaseProfile, options: CsvOptions = {}): Recording {
  const text = textOf(file, options.encoding)
  try {
    if (text.split('\n', MOST_LINES + 2).length > MOST_LINES + 1) throw tooMuch(`${MOST_LINES} lines`)
    return { file, ...readTable(findTable(text), profile, options) }
  } catch (error) {
    throw error instanceof HerculesError ? new HerculesError(error.code, `${file}: ${error.message}`) : error
  }
}

function textOf(file: string, encoding: string | undefined): string {
  try {
    return readTextFile(file, { maxBytes: MAX_BYTES, encoding })
  } catch (error) {
    if (!(error instanceof HerculesError) || !['BAD_ENCODING', 'FILE_NOT_TEXT'].includes(error.code))
      throw error
    const fix = 'Or name its encoding, as in --encoding windows-1251 or --encoding utf-16le.'
    throw new HerculesError(error.code, `${error.message} ${fix}`)
  }
}

function readTable(
  whole: Table,
  { sensors, agent }: BaseProfile,
  options: CsvOptions,
): Omit<Recording, 'file'> {
  const { table, means } = withoutSummaries(whole)
  const { matches, unused } = assign(table, sensors, options)
  const readings = table.rows.length * new Set(matches.map(({ column }) => column.index)).size
  if (readings > MOST_READINGS) throw tooMuch(`${MOST_READINGS} readings`)
  const zone = options.timezone ?? zoneInHeadings(table) ?? agent.timezone
  const rows = timeRows(table.rows, table.time, { order: options.dates, offsetMs: readOffset(zone) })
  const cellsOf = ({ column }: Match): string[] => cellsIn(column, rows)
  const changesUntil = listsOnlyChanges(table)
    ? rows.reduce((a, b) => (roughly(b) > roughly(a) ? b : a))
    : undefined
  const filesMark = options.decimal ?? markOfReport(table) ?? markOf(matches.flatMap(cellsOf))
  const channels = matches.map(match => {
    const { channel, column } = match
    const everyMs = sensors.find(({ id }) => id === channel.device)?.every ?? 0
    const valueOf = valueReader(match, filesMark ?? markOf(cellsOf(match)))
    const own = readingsIn(column, rows, table)
    checkPreamble(table.preamble, match, own[0])
    const series = seriesOf(own, { zone, everyMs, maxGapMs: options.maxGapMs, changesUntil, valueOf })
    return { channel: channel.id, column: column.name, ...series }
  })
  if (!channels.some(({ points }) => points.some(point => point.value !== undefined))) {
    throw badCsv(
      `There is no reading under ${some(channels.map(it => quoted(it.column)))}. Check the export.`,
    )
  }
  const titled = unused.filter(({ name, index }) => name !== String(index + 1))
  const notes = [
    titled.length > 0 && `Not used: ${some(titled.map(({ name }) => quoted(name)))}.`,
    table.skipped.length > 0 &&
      `Skipped for having no time: line ${some(table.skipped.map(row => String(row.line)))}.`,
    means > 0 && `Skipped ${means} hourly means: they are not readings.`,
    channels.some(it => it.order === 'unsorted') && 'The rows were in no order, and were sorted by time.',
  ]
  return { channels, notes: notes.filter(note => note !== false) }
}

function assign(
  table: Table,
  sensors: BaseProfile['sensors'],
  { columns: choices = [], madeUp = [] }: CsvOptions,
): { matches: Match[]; unused: Column[] } {
  const columns = columnsOf(table)
  const matches = matchColumns(columns, sensors, choices, madeUp)
  const unused = columns.filter(column => !matches.some(match => match.column === column))
  const settled = [...madeUp, ...matches.map(({ channel }) => channel)]
  const unmatched = sensors.flatMap(({ channels }) => channels).filter(channel => !settled.includes(channel))
  checkUnused(unused, unmatched, (column, kind) => {
    const cells = [...new Set(cellsIn(column, table.rows))].filter(cell => !isMissing(cell))
    if (kind === 'numbers') return cells.some(cell => readAmount(cell))
    return cells.length > 0 && cells.every(cell => /^[01]$/.test(cell) || readSwitch(cell) !== undefined)
  })
  return { matches, unused }
}

function cellsIn(column: Column, rows: readonly Row[]): string[] {
  return rowsOf(column, rows).map(({ cells }) => cells[column.index] ?? '')
}

/** Home Assistant's history has no row while a value is steady. */
function listsOnlyChanges({ headings }: Table): boolean {
  return headings[0]?.cells.some(cell => /^last[ _]changed$/i.test(cell)) ?? false
}

/** Picks a column's rows, without those of events or other sensors. A gap shows as time with no rows. */
function readingsIn(column: Column, rows: readonly TimedRow[], { time }: Table): readonly TimedRow[] {
  if (column.owner) return rowsOf(column, rows)
  const isBlank = ({ cells }: Row): boolean => !cells[column.index]
  const hasMore = ({ cells }: Row): boolean =>
    cells.some((cell, at) => cell && at !== time.date && at !== time.clock)
  return withoutStrayBlanks(
    rows.filter(row => !isBlank(row) || !hasMore(row)),
    isBlank,
  )
}

/** Drops the rows of our own report that are not samples. A gap still shows, as time with no rows. */
function withoutSummaries(table: Table): { table: Table; means: number } {
  const status = table.headings[0]?.cells.indexOf('status') ?? -1
  const means = table.rows.filter(({ cells }) => cells[status] === 'hourly-mean').length
  const rows = table.rows.filter(({ cells }) => cells[status] !== 'hourly-mean' && cells[status] !== 'gap')
  if (rows.length === 0)
    throw badCsv('It has only gaps and hourly means. Export a period that still has its samples.')
  return { table: { ...table, rows }, means }
}

/** In this product's own report, the separator determines the decimal mark. */
function markOfReport({ headings, separator }: Table): DecimalMark | undefined {
  if (!['channel', 'seq', 'epoch'].every(name => headings[0]?.cells.includes(name))) return undefined
  return separator === ';' ? 'comma' : 'point'
}

/** Finds a zone in a heading such as `Time (UTC)` or `Date Time, GMT-05:00`. */
function zoneInHeadings({ headings, time }: Table): string | undefined {
  const text = headings.flatMap(({ cells }) => [cells[time.date], cells[time.clock ?? -1]]).join(' ')
  const [zone] = /(?<![a-z])(?:utc|gmt)(?: ?[-+−]\d\d?(?::?\d\d)?)?(?![a-z])/i.exec(text) ?? []
  return zone && readOffset(zone) !== undefined ? zone : undefined
}

function some(items: readonly string[]): string {
  const more = items.length - MOST_NAMED
  return items.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
