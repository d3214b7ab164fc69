import { CsvError, parse } from 'csv-parse/sync'
import { HerculesError } from '../../../base/errors.ts'

export interface Row {
  readonly line: number
  readonly cells: readonly string[]
}

/** A comma comes last: in a file with another separator, commas are decimal marks. */
const SEPARATORS = ['\t', ';', '|', ',']
const LONGEST_QUOTED = 40
/** A cell costs far more memory and time than the one byte that it can take in a file. */
const MOST_CELLS = 5_000_000
/** A row may be as wide as a spreadsheet, since one may save its empty columns too. */
const MOST_CELLS_A_ROW = 16_384
const MOST_BYTES_A_ROW = 200_000

/** The separator that Excel's `sep=` line names, or else all that are worth trying. */
export function separatorsOf(text: string): readonly string[] {
  const [, named] = /^\s*"?sep=([^\n"])/i.exec(text) ?? []
  return named ? [named] : SEPARATORS.filter(separator => text.includes(separator))
}

/** The rows that hold anything, up to `lastLine`. */
export function rowsOf(text: string, separator: string, lastLine = -1): Row[] {
  checkCellCount(text, separator)
  const rows: Row[] = []
  try {
    parse(text, {
      delimiter: separator,
      record_delimiter: '\n',
      to_line: lastLine,
      max_record_size: MOST_BYTES_A_ROW,
      ltrim: separator !== '\t',
      relax_quotes: true,
      relax_column_count: true,
      on_record: (record: string[], { lines }) => {
        if (record.length > MOST_CELLS_A_ROW)
          throw badCsv(
            `Line ${lines} has more than ${MOST_CELLS_A_ROW} cells, which is the limit. Remove some columns.`,
          )
        const cells = record.map(tidy)
        if (cells.some(Boolean)) rows.push({ line: lines, cells })
        return null
      },
    })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    // A trial read of the first lines may use the wrong separator, so it returns the rows it has so far.
    if (lastLine > 0) return rows
    const after = `after line ${rows.at(-1)?.line ?? 0}`
    throw badCsv(
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? `The row ${after} is over the limit of ${MOST_BYTES_A_ROW} bytes. A quotation mark may be left open.`
        : `A quotation mark ${after} is never closed. Close or remove it.`,
    )
  }
  return rows
}

function checkCellCount(text: string, separator: string): void {
  let count = 0
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1))
    if (++count > MOST_CELLS) throw tooMuch(`${MOST_CELLS} cells`)
}

/** Full-width digits, ℃ and every kind of space become plain ones. */
function tidy(cell: string): string {
  const plain = cell.replace('º', '°').normalize('NFKC')
  // One ligature can unfold into 18 letters, and a file of them would fill the memory.
  return (plain.length > 4 * cell.length ? cell : plain).replace(/\s+/g, ' ').trim()
}

export function quoted(cell: string): string {
  return `"${cell.length > LONGEST_QUOTED ? `${cell.slice(0, LONGEST_QUOTED)}…` : cell}"`
}

export function badCsv(message: string): HerculesError {
  return new HerculesError('BAD_CSV', message)
}

export function tooMuch(limit: string): HerculesError {
  return badCsv(`It has more than ${limit}, which is the limit. Export a shorter period or fewer channels.`)
}

export function badCell(line: number, cell: string, problem: string): HerculesError {
  return badCsv(`Line ${line}: ${quoted(cell)} ${problem}`)
}
