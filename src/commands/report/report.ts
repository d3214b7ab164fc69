import { dataFolder } from '../../access/data-folder.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { formatLocal } from '../../base/local-format.ts'
import { systemClock } from '../../base/system-clock.ts'
import { flag, parse, text } from '../../cli/arguments.ts'
import { print, printError, usageError } from '../../cli/terminal.ts'
import '../../host/catalogue.ts'
import { languages } from '../../base/messages.ts'
import { createWriteStream } from 'node:fs'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { historySchema } from '../../control/history/schema.ts'
import { History } from '../../control/history/queries.ts'
import { buildReport, type CsvOptions, reportCsv, reportHtml } from '../../control/history/report/index.ts'
import type { Clock } from '../../base/clock.ts'
import { readLastProfile } from '../../base/last-profile.ts'
import { isInUse, readDatabase, servicesIn } from '../stored-data.ts'
import { typedPeriod } from './typed-period.ts'
import { writeWholeFile } from '../../base/whole-file.ts'
import { machineZone } from '../../base/time-zone.ts'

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

/** A separator can be given by name, which spares people from quoting a semicolon in a shell. */
const SEPARATORS = new Map<string, ReportOptions['separator']>([
  [',', ','],
  ['comma', ','],
  [';', ';'],
  ['semicolon', ';'],
])

interface ReportOptions extends CsvOptions {
  readonly folder: string
  /** The ends of the period, as they were typed. */
  readonly from?: string | undefined
  readonly to?: string | undefined
  readonly channels?: readonly string[] | undefined
  readonly format: 'html' | 'csv'
  /** The report's language, which is the agent's own by default. */
  readonly language?: string | undefined
  /** A file's name, or a stream that is left open. */
  readonly out: string | Writable
  readonly clock: Clock
}

interface WrittenReport {
  readonly from: number
  readonly to: number
  readonly timezone: string
  readonly channels: readonly string[]
  /** Remarks about the report that its reader should see. */
  readonly notes: readonly string[]
}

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
    // A closed pipe is not an error: a reader such as `| head` has had all that it wants.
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

/** Writes the report that a running agent serves, from the data folder alone. */
export function writeReport(options: ReportOptions): Promise<WrittenReport> {
  const { folder, out } = options
  const agent = readLastProfile(folder)?.agent
  const { name: title = 'Hercules Edge', timezone = machineZone() } = agent ?? {}
  const now = options.clock.now()
  const period = typedPeriod(options, now, timezone)
  return readDatabase(folder, async (reader, db) => {
    if (!servicesIn(db).has(historySchema.service)) {
      const message = `${folder} holds no agent's log. Give --data an agent's folder, not a hub's.`
      throw new HerculesError('NO_DATA', message)
    }
    const language = options.language ?? agent?.language
    const request = { ...period, channels: options.channels, title, timezone, language, now }
    const report = buildReport(new History(reader), request)
    const pieces = options.format === 'csv' ? reportCsv(report, options) : reportHtml(report)
    if (typeof out !== 'string') await pipeline(pieces, out, { end: false })
    else await writeWholeFile(out, 0o666, draft => pipeline(pieces, createWriteStream(draft)))

    const notes = [
      ...(isInUse(folder) ? ['The agent is running: its last minute may not be in the report yet.'] : []),
      ...(agent ? [] : [`The folder does not say what time zone its profile has, so ${timezone} is used.`]),
    ]
    return { ...period, timezone, channels: report.channels.map(({ id }) => id), notes }
  })
}
