import { createWriteStream } from 'node:fs'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { historySchema } from '../../control/history/schema.ts'
import { History } from '../../control/history/queries.ts'
import { buildReport, type CsvOptions, reportCsv, reportHtml } from '../../control/history/report/index.ts'
import type { Clock } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import { readLastProfile } from '../../base/last-profile.ts'
import { isInUse, readDatabase, servicesIn } from '../stored-data.ts'
import { typedPeriod } from './typed-period.ts'
import { writeWholeFile } from '../../base/whole-file.ts'
import { machineZone } from '../../base/time-zone.ts'

export interface ReportOptions extends CsvOptions {
  readonly folder: string
  /** As they were typed. */
  readonly from?: string | undefined
  readonly to?: string | undefined
  readonly channels?: readonly string[] | undefined
  readonly format: 'html' | 'csv'
  /** The agent's own by default. */
  readonly language?: string | undefined
  /** A file's name, or a stream that is left open. */
  readonly out: string | Writable
  readonly clock: Clock
}

export interface WrittenReport {
  readonly from: number
  readonly to: number
  readonly timezone: string
  readonly channels: readonly string[]
  /** What the reader should know of it. */
  readonly notes: readonly string[]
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
