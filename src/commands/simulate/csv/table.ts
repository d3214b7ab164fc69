/** Finds the table in a file: its separator, its headings, its rows and where their times are. */
import { fold } from '../../../base/language.ts'
import { DATE_ORDERS, isCount, readClock, readMoment } from './dates.ts'
import { readAmount, readSwitch } from './numbers.ts'
import { badCell, badCsv, type Row, rowsOf, separatorsOf } from './rows.ts'
import { notTime, readTimeOfDay, type TimeColumns } from './times.ts'

export interface Table {
  /** The rows just above the data, nearest first: names, units, groups or a title. */
  readonly headings: readonly Row[]
  /** The rows above the nearest heading row. */
  readonly preamble: readonly Row[]
  readonly rows: readonly Row[]
  readonly time: TimeColumns
  readonly separator: string
  /** Totals, repeated headings and remarks. */
  readonly skipped: readonly Row[]
}

interface Start {
  readonly index: number
  readonly date: number
}

const LINES_SEARCHED = 200
/** The search covers the most columns of readings that are allowed, and one more for the time. */
const COLUMNS_SEARCHED = 1001
const HEADING_ROWS = 3
const TIME_WORDS = /time|date|stamp|epoch|unix|^(?:ts|at|day|when)$|дата|время|zeit|datum/
/** A time other than midnight, a serial number with a fraction, or Unix time. */
const HAS_TIME_OF_DAY = /[1-9]\d?:\d\d|:0?[1-9]|^\d+[.,]0*[1-9]\d*$|^\d{9}/

export function findTable(text: string): Table {
  for (const separator of separatorsOf(text)) {
    const start = findStart(rowsOf(text, separator, LINES_SEARCHED).filter(isContent))
    if (start) return cutTable(rowsOf(text, separator).filter(isContent), start, separator)
  }
  throw badCsv(
    `No row in the first ${LINES_SEARCHED} lines has both a date and a reading. ` +
      'Save a table with headings such as time,fridge and rows such as 2027-01-31 09:30,4.5.',
  )
}

/** InfluxDB describes its columns above their headings, and again between its tables. */
function isContent({ cells }: Row): boolean {
  return !/^#(datatype|group|default)$/.test(cells[0] ?? '')
}

/** Finds where the data starts. A logger's preamble has dates too, but no readings beside them. */
function findStart(rows: readonly Row[]): Start | undefined {
  /** For each column, the row in which its present run of dates began. */
  let runs: (number | undefined)[] = []
  for (const [index, { cells }] of rows.entries()) {
    runs = cells
      .slice(0, COLUMNS_SEARCHED)
      .map((cell, date) => (isDate(cell) ? (runs[date] ?? index) : undefined))
    const starts = runs.flatMap((first, date) =>
      first === undefined || (isCount(cells[date] ?? '') && !isTitledTime(headingsAbove(rows, first), date))
        ? []
        : { index: first, date },
    )
    const start = starts.find(it => isTitledTime(headingsAbove(rows, it.index), it.date)) ?? starts[0]
    const isReading = (cell: string): boolean => (readAmount(cell) ?? readSwitch(cell)) !== undefined
    if (start && cells.some((cell, column) => column !== start.date && isReading(cell))) return start
  }
  return undefined
}

function cutTable(all: readonly Row[], start: Start, separator: string): Table {
  const headings = headingsAbove(all, start.index)
  const below = all.slice(start.index)
  const date = liveliestTime(below, headings, start.date)
  const lastTimed = below.findLastIndex(row => row.cells[date])
  const isSkipped = (row: Row, at: number): boolean => at > lastTimed || isRemark(row, headings, date)
  const rows = below.filter((row, at) => !isSkipped(row, at))
  checkFirstRow(headings, date)
  checkWidths(rows, headings, separator)
  const time = { date, clock: clockColumn(rows, headings, date) }
  const preamble = all.slice(0, Math.max(0, start.index - 1))
  return { headings, preamble, rows, time, separator, skipped: below.filter(isSkipped) }
}

/** Picks the time column that changes most often. Any others hold the time of an export or an upload. */
function liveliestTime(rows: readonly Row[], headings: readonly Row[], first: number): number {
  const rivals = (rows[0]?.cells ?? []).flatMap((cell, column) => {
    const isTime = HAS_TIME_OF_DAY.test(cell) && (!isCount(cell) || isTitledTime(headings, column))
    // A spreadsheet's share of a day is a time of day, and belongs with the date beside it.
    return column !== first && isTime && !readTimeOfDay(cell) && isDate(cell) ? column : []
  })
  if (rivals.length === 0) return first
  const changes = (column: number): number => new Set(rows.map(({ cells }) => cells[column])).size
  return rivals.reduce((best, column) => (changes(column) > changes(best) ? column : best), first)
}

/** Only a row of words counts as a remark, since a row with a mistyped or empty time must be reported. */
function isRemark({ cells }: Row, headings: readonly Row[], date: number): boolean {
  const cell = cells[date] ?? ''
  const [text = '', another] = cells.filter(Boolean)
  const isNote = another === undefined && /^[\p{L}#*`]/u.test(text)
  const repeatsHeading = headings.some(heading => heading.cells[date] === cell)
  return (isNote && !isDate(cell)) || /^\D+$/.test(cell) || (cell !== '' && repeatsHeading)
}

/** Refuses a first row of readings whose time is mistyped or empty, which would pass for a heading. */
function checkFirstRow([nearest, ...higher]: readonly Row[], date: number): void {
  const cell = nearest?.cells[date] ?? ''
  const underHeadings = isTitledTime(higher, date) && nearest?.cells.some(it => readAmount(it)?.unit === '')
  if (nearest && (underHeadings || /^\d+[-./]\d/.test(cell))) throw notTime(nearest.line, cell)
}

/** An unquoted decimal comma splits a cell, and shifts every reading after it into the wrong column. */
function checkWidths(rows: readonly Row[], headings: readonly Row[], separator: string): void {
  const width = Math.max(...headings.map(row => row.cells.length))
  if (separator !== ',' || width < 2) return
  const even = rows.every(row => row.cells.length === rows[0]?.cells.length)
  const wide = rows.find(({ cells }) => cells.length > width && (!even || cells.slice(width).some(Boolean)))
  if (!wide) return
  const fix = 'If a number has a decimal comma, save the file with semicolons, or put the number in quotes.'
  throw badCell(wide.line, wide.cells.join(','), `has more cells than there are headings. ${fix}`)
}

/** Finds a time-of-day column, only if the dates have no time. Otherwise it may be a repeat or an uptime. */
function clockColumn(rows: readonly Row[], headings: readonly Row[], date: number): number | undefined {
  if (rows.some(row => HAS_TIME_OF_DAY.test(row.cells[date] ?? ''))) return undefined
  const found = rows[0]?.cells.findIndex(
    (cell, column) =>
      column !== date && (isTitledTime(headings, column) ? readTimeOfDay(cell) : readClock(cell)),
  )
  return found === -1 ? undefined : found
}

function headingsAbove(rows: readonly Row[], index: number): Row[] {
  return rows.slice(Math.max(0, index - HEADING_ROWS), index).reverse()
}

function isTitledTime(headings: readonly Row[], column: number): boolean {
  return headings.some(({ cells }) => TIME_WORDS.test(fold(cells[column] ?? '')))
}

function isDate(cell: string): boolean {
  return DATE_ORDERS.some(order => readMoment(cell, order))
}
