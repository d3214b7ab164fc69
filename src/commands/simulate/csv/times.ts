/** When each row was recorded. */
import { DAY } from '../../../base/duration.ts'
import { localTime } from '../../../base/local-time.ts'
import {
  DATE_ORDERS,
  type DateOrder,
  daysToMs,
  isCount,
  type Moment,
  readClock,
  readMoment,
} from './dates.ts'
import { badCell, type Row } from './rows.ts'

export interface TimeColumns {
  readonly date: number
  /** The time of day, where it has a column of its own. */
  readonly clock: number | undefined
}

export interface TimedRow extends Row, Moment {}

const ORDER_HINTS = { dmy: 'day first', mdy: 'month first', ymd: 'year first' }

/** `given` is what the owner or the headings said about how to read ambiguous times. */
export function timeRows(
  rows: readonly Row[],
  columns: TimeColumns,
  given: { readonly order: DateOrder | undefined; readonly offsetMs: number | undefined },
): TimedRow[] {
  const dateOf = (row: Row): string => row.cells[columns.date] ?? ''
  const order = given.order ?? orderOf(rows, dateOf)
  return rows.map(row => {
    const { line, cells } = row
    const date = readMoment(dateOf(row), order)
    if (!date) throw notTime(line, dateOf(row), given.order)
    const { shown, offsetMs = given.offsetMs } =
      columns.clock === undefined ? date : withClock(date, cells[columns.clock] ?? '', line)
    return { line, cells, shown, offsetMs }
  })
}

function withClock(date: Moment, cell: string, line: number): Moment {
  const clock = readTimeOfDay(cell)
  if (!clock) throw badCell(line, cell, 'is not a time of day. Write it as 09:30.')
  return { shown: date.shown - (date.shown % DAY) + clock.shown, offsetMs: clock.offsetMs }
}

export function notTime(line: number, cell: string, order?: DateOrder): Error {
  const how = order ? `with the ${ORDER_HINTS[order]}` : 'like the others'
  return badCell(line, cell, `is not a time ${how}. Write it as 2027-01-31 09:30.`)
}

/** `09:30`, or a spreadsheet's share of a day. */
export function readTimeOfDay(cell: string): Moment | undefined {
  const days = isCount(cell) ? Number(cell.replace(',', '.')) : NaN
  return days < 1 ? { shown: daysToMs(days) } : readClock(cell)
}

/** The one order in which every date is real. The first date that fits none is left for the caller to report. */
function orderOf(rows: readonly Row[], dateOf: (row: Row) => string): DateOrder {
  let orders: readonly DateOrder[] = DATE_ORDERS
  let doubt: Row | undefined
  for (const row of rows) {
    const text = dateOf(row)
    if (/^\d{4}/.test(text)) continue
    const fitting = orders.filter(order => readMoment(text, order))
    // Wherever dates are written with dots, the day comes first.
    if (/^\d\d?\.\d/.test(text) && fitting.includes('dmy')) return 'dmy'
    if (fitting.length <= 1) return fitting[0] ?? orders[0] ?? 'dmy'
    orders = fitting
    if (new Set(orders.map(order => readMoment(text, order)?.shown)).size > 1) doubt ??= row
  }
  if (!doubt) return orders[0] ?? 'dmy'
  const choices = orders.map(order => `--dates ${order} (${ORDER_HINTS[order]})`).join(' or ')
  throw badCell(doubt.line, dateOf(doubt), `can be read as more than one date. Add ${choices}.`)
}

/** Each instant at which the zone's clocks show this: none in spring's lost hour, and two in autumn's. */
export function instantsOf({ shown, offsetMs }: Moment, zone: string): number[] {
  if (offsetMs !== undefined) return [shown - offsetMs]
  const offsetAt = (at: number): number => localTime(at, zone).offsetMs
  const candidates = new Set([shown - offsetAt(shown - DAY), shown - offsetAt(shown + DAY)])
  return [...candidates].filter(at => at + offsetAt(at) === shown)
}
