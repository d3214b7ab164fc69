/** A file of recorded readings, as the channels of a profile would have seen them. */
import type { BaseProfile } from '../../../profile/profile.ts'
import { HerculesError } from '../../../runtime/errors.ts'
import { readTextFile } from '../../../runtime/text-file.ts'
import { type ColumnChoice, columnsOf, type Match, matchColumns } from './columns.ts'
import { type DateOrder, readOffset } from './dates.ts'
import { type DecimalMark, markOf } from './numbers.ts'
import { badCsv, quoted, tooMuch } from './rows.ts'
import { type Series, seriesOf } from './series.ts'
import { findTable, type Table } from './table.ts'
import { type TimedRow, timeRows } from './times.ts'
import { valueReader } from './values.ts'

/** The whole file is held in memory, and a Pi has little. */
const MAX_BYTES = 30_000_000
const MOST_LINES = 300_000
const MOST_READINGS = 1_000_000
const MOST_NAMED = 5

/** What settles a file that can be read in more than one way. */
export interface CsvOptions {
  readonly columns?: readonly ColumnChoice[] | undefined
  readonly dates?: DateOrder | undefined
  readonly decimal?: DecimalMark | undefined
  /** Of times that name none: a zone or an offset. The profile's by default. */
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
  const text = readTextFile(file, { maxBytes: MAX_BYTES })
  try {
    if (text.split('\n', MOST_LINES + 2).length > MOST_LINES + 1) throw tooMuch(`${MOST_LINES} lines`)
    return { file, ...readTable(findTable(text), profile, options) }
  } catch (error) {
    throw error instanceof HerculesError ? new HerculesError(error.code, `${file}: ${error.message}`) : error
  }
}

function readTable(
  whole: Table,
  { sensors, agent }: BaseProfile,
  options: CsvOptions,
): Omit<Recording, 'file'> {
  const { table, means } = withoutSummaries(whole)
  const columns = columnsOf(table)
  const matches = matchColumns(columns, sensors, options.columns ?? [])
  const readings = table.rows.length * (matches[0]?.column.keyed ? 1 : matches.length)
  if (readings > MOST_READINGS) throw tooMuch(`${MOST_READINGS} readings`)
  const zone = options.timezone ?? zoneInHeadings(table) ?? agent.timezone
  const rows = timeRows(table.rows, table.time, { order: options.dates, offsetMs: readOffset(zone) })
  const cellsOf = (match: Match): string[] =>
    rowsOf(match, rows).map(row => row.cells[match.column.index] ?? '')
  const filesMark = options.decimal ?? markOfReport(table) ?? markOf(matches.flatMap(cellsOf))
  const channels = matches.map(match => {
    const { channel, column } = match
    const everyMs = sensors.find(({ id }) => id === channel.device)?.every ?? 0
    const valueOf = valueReader(match, filesMark ?? markOf(cellsOf(match)))
    const series = seriesOf(rowsOf(match, rows), { zone, everyMs, maxGapMs: options.maxGapMs, valueOf })
    return { channel: channel.id, column: column.name, ...series }
  })
  if (!channels.some(({ points }) => points.some(point => point.value !== undefined))) {
    throw badCsv(
      `There is no reading under ${some(channels.map(it => quoted(it.column)))}. Check the export.`,
    )
  }
  const unused = columns.filter(({ name }) => !matches.some(match => match.column.name === name))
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

/** This product's report has rows that are not samples. A gap shows by itself, as time with no rows. */
function withoutSummaries(table: Table): { table: Table; means: number } {
  const status = table.headings[0]?.cells.indexOf('status') ?? -1
  const means = table.rows.filter(({ cells }) => cells[status] === 'hourly-mean').length
  const rows = table.rows.filter(({ cells }) => cells[status] !== 'hourly-mean' && cells[status] !== 'gap')
  if (rows.length === 0)
    throw badCsv('It has only gaps and hourly means. Export a period that still has its samples.')
  return { table: { ...table, rows }, means }
}

/** In this product's report, the separator decides. */
function markOfReport({ headings, separator }: Table): DecimalMark | undefined {
  if (!['channel', 'seq', 'epoch'].every(name => headings[0]?.cells.includes(name))) return undefined
  return separator === ';' ? 'comma' : 'point'
}

/** `Time (UTC)` or `Date Time, GMT-05:00`. */
function zoneInHeadings({ headings, time }: Table): string | undefined {
  const text = headings.flatMap(({ cells }) => [cells[time.date], cells[time.clock ?? -1]]).join(' ')
  const [zone] = /(?<![a-z])(?:utc|gmt)(?: ?[-+−]\d\d?(?::?\d\d)?)?(?![a-z])/i.exec(text) ?? []
  return zone && readOffset(zone) !== undefined ? zone : undefined
}

function rowsOf({ column: { keyed, name } }: Match, rows: readonly TimedRow[]): readonly TimedRow[] {
  return keyed ? rows.filter(({ cells }) => (cells[keyed.nameAt] ?? '') === name) : rows
}

function some(items: readonly string[]): string {
  const more = items.length - MOST_NAMED
  return items.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
