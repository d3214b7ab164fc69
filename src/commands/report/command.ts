import { dataFolder } from '../../access/data-folder.ts'
import { type ReportOptions, writeReport } from './report.ts'
import { codeOf } from '../../base/errors.ts'
import { formatLocal } from '../../base/local-format.ts'
import { systemClock } from '../../base/system-clock.ts'
import { flag, parse, text } from '../../cli/arguments.ts'
import { print, printError, usageError } from '../../cli/terminal.ts'
import '../../host/catalogue.ts'
import { languages } from '../../base/messages.ts'

const OPTIONS = {
  from: text,
  to: text,
  channel: { ...text, multiple: true },
  format: text,
  separator: text,
  language: text,
  out: text,
  data: text,
  simulate: flag,
} as const

/** The words spare people from quoting a semicolon in a shell. */
const SEPARATORS = new Map<string, ReportOptions['separator']>([
  [',', ','],
  ['comma', ','],
  [';', ';'],
  ['semicolon', ';'],
])

export async function main(args: string[]): Promise<number> {
  const { values } = parse(args, OPTIONS, 0)
  const { out } = values
  const language = values.language?.toLowerCase()
  if (language !== undefined && !languages().includes(language))
    throw usageError(`--language is ${languages().join(' or ')}, not ${values.language}.`)
  const written = await writeReport({
    from: values.from,
    to: values.to,
    ...layoutOf(values),
    language,
    folder: dataFolder(values.data, values.simulate, process.env),
    channels: values.channel?.flatMap(ids => ids.split(',')).map(id => id.trim()),
    out: out ?? process.stdout,
    clock: systemClock(),
  }).catch((error: unknown) => {
    // `| head` has had all that it wants.
    if (codeOf(error) !== 'EPIPE') throw error
  })
  if (!written) return 0
  const { from, to, timezone, channels, notes } = written
  notes.forEach(printError)
  if (out === undefined) return 0
  const period = `${formatLocal(from, timezone)} to ${formatLocal(to, timezone)} (${timezone})`
  return print(`Wrote ${out}: ${channels.join(', ') || 'no channels'}, from ${period}.`)
}

function layoutOf(
  given: Partial<Record<'format' | 'separator' | 'out', string>>,
): Pick<ReportOptions, 'format' | 'separator'> {
  const impliesCsv = given.separator !== undefined || /\.csv$/i.test(given.out ?? '')
  const format = given.format?.toLowerCase() ?? (impliesCsv ? 'csv' : 'html')
  if (format !== 'html' && format !== 'csv') throw usageError(`--format is html or csv, not ${format}.`)
  const separator = SEPARATORS.get(given.separator?.toLowerCase() ?? ',')
  if (!separator) throw usageError(`--separator is comma or semicolon, not ${given.separator}.`)
  if (format === 'html' && given.separator) throw usageError('--separator goes only with --format csv.')
  return { format, separator }
}
