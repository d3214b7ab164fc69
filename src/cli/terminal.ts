import { HerculesError } from '../base/errors.ts'

/** Removes control characters, so that text from a model or another machine cannot steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '')
}

/** Returns 0, so that a command can end with it. */
export function print(text: string): 0 {
  process.stdout.write(`${printable(text)}\n`)
  return 0
}

export function printJson(value: unknown): 0 {
  return print(JSON.stringify(value, undefined, 2))
}

export function printEither<Data>(json: boolean, data: Data, inWords: (data: Data) => string): 0 {
  return json ? printJson(data) : print(inWords(data))
}

export function printError(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

/** Columns lined up with spaces. */
export function table(rows: readonly (readonly string[])[]): string {
  const width = (column: number): number => Math.max(...rows.map(row => row[column]?.length ?? 0))
  return rows
    .map(row =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

export function usageError(message: string): HerculesError {
  return new HerculesError('USAGE', message)
}
