import { HerculesError } from '../../../base/errors.ts'
import { FLUSH_EVERY_MS } from '../../../base/store/store.ts'
import { checkPeriod, type History, type SampleLog } from '../queries.ts'
import type { Gap, LoggedChannel, Period } from '../records.ts'
import { LocalTime } from './local-time.ts'
import { type Text, word } from '../../../base/messages.ts'
import { texts } from './texts.ts'

export interface ReportRequest extends Period {
  /** By default, every channel but those removed before the period. */
  readonly channels?: readonly string[] | undefined
  /** An IANA zone. */
  readonly timezone: string
  readonly language?: string | undefined
  readonly title: string
  readonly now: number
}

/** A checked request. The log is read only as the CSV or the page is written. */
export interface Report<Log extends SampleLog = History> extends Period {
  readonly history: Log
  readonly channels: readonly LoggedChannel[]
  readonly title: string
  readonly now: number
  readonly time: LocalTime
  readonly language: string
  readonly say: (text: Text) => string
}

/** Fails here, before any output, with BAD_PERIOD, BAD_TIMEZONE or UNKNOWN_CHANNEL. */
export function buildReport<Log extends SampleLog>(history: Log, request: ReportRequest): Report<Log> {
  const { title, now, language = 'en' } = request
  const { from, to } = checkPeriod(request.from, request.to)
  if (Number.isNaN(new Date(from).getTime() + new Date(to).getTime())) {
    throw new HerculesError('BAD_PERIOD', 'A report needs a date for both "from" and "to".')
  }
  const removedThroughout = ({ id, removed }: LoggedChannel): boolean =>
    removed && history.gaps(id, from, to).some(gap => gap.to === null && gap.from <= from)
  const channels = request.channels?.length
    ? [...new Set(request.channels.map(id => id.toLowerCase()))].map(id => history.channel(id))
    : history.channels().filter(channel => !removedThroughout(channel))
  const time = new LocalTime(request.timezone, language)
  return { history, channels, from, to, title, now, time, language, say: text => word(text, language) }
}

/** Words a number with the reader's decimal mark. */
export const numberText = (digits: number | string): Text => texts.number({ digits: String(digits) })

/** The end of the part of the period that has happened. */
export function endSoFar({ from, to, now }: Report): number {
  return now > from ? Math.min(to, now) : to
}

/** Returns the recorded gaps, and one more if the agent died and has not started again to record it. */
export function gapsIn(report: Report<SampleLog>, channel: LoggedChannel): Gap[] {
  const { history, from, to, now } = report
  const gaps = history.gaps(channel.id, from, to)
  const last = history.lastRecord(channel.id)
  if (!last || gaps.some(gap => gap.to === null)) return gaps
  const due = last.at + channel.every
  if (due >= to || now - due <= channel.maxAge + FLUSH_EVERY_MS) return gaps
  const detail = texts.silentSince
  return [...gaps, { from: due, to: null, cause: 'agent-stopped', detail, clockSynced: last.clockSynced }]
}
