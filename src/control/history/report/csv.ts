import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { SampleLog } from '../queries.ts'
import type { ClockState, Gap, LoggedChannel, Period } from '../records.ts'
import { clockOf, type Part, type Provenance } from '../spans.ts'
import { meanOf, type Tally } from '../tally.ts'
import { isBeyond, SIDES } from './excursions.ts'
import { buildReport, gapsIn, numberText, type Report } from './report.ts'
import { texts } from './texts.ts'

const COLUMNS = [
  'time',
  'channel',
  'value',
  'unit',
  'status',
  'limit',
  'until',
  'cause',
  'detail',
  'clock',
  'source',
  'seq',
  'epoch',
] as const
/** Without this mark, Excel reads UTF-8 as the local code page. */
const BYTE_ORDER_MARK = '\uFEFF'
const ROWS_PER_PIECE = 500

type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null | undefined>>

export interface CsvOptions {
  /** A semicolon also writes decimal commas, as Excel expects in Russia and most of Europe. */
  readonly separator?: ',' | ';' | undefined
}

/** One table: each channel's samples in the order they were taken, with its gaps in their places. */
export async function* reportCsv(
  report: Report<SampleLog>,
  { separator = ',' }: CsvOptions = {},
): AsyncGenerator<string> {
  let piece = `${BYTE_ORDER_MARK}${COLUMNS.join(separator)}\r\n`
  let rows = 0
  for (const channel of report.channels) {
    for (const row of rowsOf(report, channel)) {
      if (row) piece += `${COLUMNS.map(column => cell(row[column], separator)).join(separator)}\r\n`
      else await letOthersRun()
      if (!row || ++rows % ROWS_PER_PIECE > 0) continue
      yield piece
      piece = ''
      await letOthersRun()
    }
  }
  if (piece) yield piece
}

export interface SamplesRequest extends Period, CsvOptions {
  readonly channel: string
  /** UTC by default. */
  readonly timezone?: string | undefined
  readonly language?: string | undefined
}

/** Writes the same table for one channel. It fails as `buildReport` does, before any output. */
export function samplesCsv(history: SampleLog, request: SamplesRequest): AsyncGenerator<string> {
  const { channel, timezone = 'UTC', language } = request
  const from = Math.max(request.from, 0)
  const to = Math.min(request.to, Date.UTC(9999, 0))
  // Only a running agent serves this, so every gap is recorded and `now` plays no part.
  const asked = { channels: [channel], from, to, timezone, language, title: channel, now: from }
  return reportCsv(buildReport(history, asked), request)
}

/** Yields undefined after each read of the database, so that the caller can let other work run. */
function* rowsOf(report: Report<SampleLog>, channel: LoggedChannel): Generator<Row | undefined> {
  const waiting = gapsIn(report, channel).reverse()
  function* gapsUntil(at: number): Generator<Row> {
    const after = waiting.findLastIndex(gap => Math.min(gap.from, gap.to ?? Infinity) > at)
    for (const gap of waiting.splice(after + 1).reverse()) yield gapRow(report, channel, gap)
  }
  for (const part of report.history.walkAsRecorded(channel.id, report)) {
    for (const [index, tally] of part.tallies.entries()) {
      yield* gapsUntil(tally.firstAt)
      yield valueRow(report, channel, part, tally, index)
    }
    yield undefined
  }
  yield* gapsUntil(Infinity)
}

function valueRow(
  { time, say }: Report<SampleLog>,
  channel: LoggedChannel,
  part: Part<Provenance>,
  tally: Tally,
  index: number,
): Row {
  const { span } = part
  const { unit, limits } = span.earlier ?? channel
  const sample = part.rows?.[index]
  const row: Row = {
    time: time.iso(tally.firstAt),
    channel: channel.id,
    unit,
    limit: SIDES.filter(side => isBeyond(limits, side, tally)).join(' and '),
    clock: clockWord(clockOf(span)),
    source: span.simulated ? 'simulated' : 'measured',
    epoch: span.epoch,
    status: sample ? (sample.value === null ? 'failed' : 'ok') : 'hourly-mean',
    value: tally.count > 0 ? meanOf(tally) : null,
    seq: sample?.seq,
  }
  if (sample) return row
  const range = tally.count > 0 ? [tally.min, tally.max].map(tidy).map(numberText) : []
  const detail = say(texts.counts({ ...tally, range }))
  return { ...row, until: time.iso(tally.lastAt), detail }
}

function gapRow({ time, say }: Report<SampleLog>, channel: LoggedChannel, gap: Gap): Row {
  return {
    time: time.iso(gap.from),
    channel: channel.id,
    status: 'gap',
    until: gap.to === null ? null : time.iso(gap.to),
    cause: gap.cause,
    detail: say(gap.detail ?? ''),
    clock: clockWord(gap),
  }
}

function clockWord({ clockSynced, clockCorrected }: ClockState): string {
  return clockCorrected ? 'corrected' : clockSynced ? 'synced' : 'unsynced'
}

/** Drops the noise that binary arithmetic leaves, as in 4.100000000000001. */
function tidy(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)))
}

/** A spreadsheet set for the other separator splits text at it, quoted or not, so a formula can start there too. */
const FORMULA = /(^|[,;])(?=[\s"]*[-=+@＝＋－＠])/g

function cell(value: Row['value'], separator: string): string {
  if (typeof value === 'number') return separator === ';' ? tidy(value).replace('.', ',') : tidy(value)
  if (!value) return ''
  const text = value.replace(/\p{Cc}+/gu, ' ').replace(FORMULA, "$1'")
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
