/** Finds the table in a file: its separator, its headings, its rows and where their times are. */
import { fold } from '../../../runtime/language.ts'
import { DATE_ORDERS, isCount, readClock, readMoment } from './dates.ts'
import { readAmount, readSwitch } from './numbers.ts'
import { badCell, badCsv, type Row, rowsOf, separatorsOf } from './rows.ts'
import { readTimeOfDay, type TimeColumns } from './times.ts'

export interface Table {
  /** The rows just above the data, nearest first: names, units, groups or a title. */
  readonly headings: readonly Row[]
  readonly rows: readonly Row[]
  readonly time: TimeColumns
  /** Totals, repeated headings and remarks. */
  readonly skipped: readonly Row[]
}

interface Start {
  readonly index: number
  readonly date: number
}

const LINES_SEARCHED = 200
const HEADING_ROWS = 3
const TIME_WORDS = /time|date|stamp|epoch|unix|^(?:ts|at|t|day|when)$|дата|время|zeit|datum/

export function findTable(text: string): Table {
  for (const separator of separatorsOf(text)) {
    const start = findStart(rowsOf(text, separator, LINES_SEARCHED))
    if (start) return cutTable(rowsOf(text, separator), start, separator)
  }
  throw badCsv(
    `No row in the first ${LINES_SEARCHED} lines has both a date and a reading. ` +
      'Save a table with headings such as time,fridge and rows such as 2027-01-31 09:30,4.5.',
  )
}

/** A logger's preamble has dates too, but no readings beside them. */
function findStart(rows: readonly Row[]): Start | undefined {
  for (const [index, { cells }] of rows.entries()) {
    const starts = cells.flatMap((_, date) => runAround(rows, { index, date }) ?? [])
    const start = starts.find(it => isTitledTime(headingsAbove(rows, it.index), it.date)) ?? starts[0]
    const isReading = (cell: string): boolean => (readAmount(cell) ?? readSwitch(cell)) !== undefined
    if (start && cells.some((cell, column) => column !== start.date && isReading(cell))) return start
  }
  return undefined
}

/** Where the run of dates that this cell is in begins. */
function runAround(rows: readonly Row[], { index, date }: Start): Start | undefined {
  const cellAt = (row: number): string => rows[row]?.cells[date] ?? ''
  let first = index + 1
  while (isDate(cellAt(first - 1))) first--
  if (first > index) return undefined
  return isCount(cellAt(index)) && !isTitledTime(headingsAbove(rows, first), date)
    ? undefined
    : { index: first, date }
}

function cutTable(all: readonly Row[], { index, date }: Start, separator: string): Table {
  const headings = headingsAbove(all, index)
  const below = all.slice(index)
  const last = below.findLastIndex(row => row.cells[date])
  // A row whose time is mistyped must be reported, so only words, or nothing under the table, pass for a remark.
  const isRemark = ({ cells }: Row, at: number): boolean => {
    const cell = cells[date] ?? ''
    return cell
      ? !/\d/.test(cell) || (cells.filter(Boolean).length === 1 && /^\D/.test(cell)) || isHeading(cell)
      : at > last
  }
  const isHeading = (cell: string): boolean => headings.some(({ cells }) => cells[date] === cell)
  const rows = below.filter((row, at) => !isRemark(row, at))
  // A first row with a mistyped time would otherwise pass for a heading.
  const mistyped = headings.find(
    row =>
      /^\d+[-./]\d/.test(row.cells[date] ?? '') &&
      row.cells.length === rows[0]?.cells.length &&
      row.line === (rows[0]?.line ?? 0) - 1,
  )
  if (mistyped)
    throw badCell(mistyped.line, mistyped.cells[date] ?? '', 'is not a time. Write it as 2027-01-31 09:30.')
  checkWidths(rows, headings, separator)
  return {
    headings,
    rows,
    skipped: below.filter(isRemark),
    time: { date, clock: clockColumn(rows, headings, date) },
  }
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

/** Only beside dates that have no time of day themselves. Some loggers repeat it, and some log their uptime. */
function clockColumn(rows: readonly Row[], headings: readonly Row[], date: number): number | undefined {
  const hasTime = (row: Row): boolean =>
    /[1-9]\d?:\d\d|:0?[1-9]|^\d+[.,]0*[1-9]\d*$|^\d{9}/.test(row.cells[date] ?? '')
  if (rows.some(hasTime)) return undefined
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
