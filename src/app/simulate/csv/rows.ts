import { CsvError, parse } from 'csv-parse/sync'
import { HerculesError } from '../../../runtime/errors.ts'

export interface Row {
  readonly line: number
  readonly cells: readonly string[]
}

/** A comma comes last: in a file with another separator, commas are decimal marks. */
const SEPARATORS = ['\t', ';', '|', ',']
const LONGEST_QUOTED = 40

/** The separator that Excel's `sep=` line names, or else all that are worth trying. */
export function separatorsOf(text: string): readonly string[] {
  const [, named] = /^\s*"?sep=([^\n"])/i.exec(text) ?? []
  return named ? [named] : SEPARATORS
}

/** The rows that hold anything, up to `lastLine`. */
export function rowsOf(text: string, separator: string, lastLine = -1): Row[] {
  const rows: Row[] = []
  try {
    parse(text, {
      delimiter: separator,
      record_delimiter: '\n',
      to_line: lastLine,
      ltrim: separator !== '\t',
      relax_quotes: true,
      relax_column_count: true,
      on_record: (record: string[], { lines }) => {
        const cells = record.map(tidy)
        if (cells.some(Boolean)) rows.push({ line: lines, cells })
        return null
      },
    })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    // A look at the first lines may be with the wrong separator. What it got is enough to judge by.
    if (lastLine > 0) return rows
    throw badCsv(`A quotation mark after line ${rows.at(-1)?.line ?? 0} is never closed. Close or remove it.`)
  }
  return rows
}

/** Full-width digits, ℃ and every kind of space become plain ones. */
function tidy(cell: string): string {
  return cell.replace('º', '°').normalize('NFKC').replace(/\s+/g, ' ').trim()
}

export function quoted(cell: string): string {
  return `"${cell.length > LONGEST_QUOTED ? `${cell.slice(0, LONGEST_QUOTED)}…` : cell}"`
}

export function badCsv(message: string): HerculesError {
  return new HerculesError('BAD_CSV', message)
}

export function badCell(line: number, cell: string, problem: string): HerculesError {
  return badCsv(`Line ${line}: ${quoted(cell)} ${problem}`)
}
