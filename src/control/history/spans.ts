/** Reading one channel in the order it was recorded. A span is the channel's share of one block. */
import { HOUR } from '../../base/duration.ts'
import type { Reader } from '../../base/store/store.ts'
import { basisRanges, earlierAt } from './basis.ts'
import { readSamples } from './packs.ts'
import { type Basis, type ClockState, clockState, type Period, type Sample } from './records.ts'
import { hold, type Tally, tallyOf } from './tally.ts'

const SPANS_PER_QUERY = 250

export interface Span {
  readonly block: number
  readonly slot: number
  readonly every: number
  readonly firstId: number
  readonly lastId: number
  readonly firstSeq: number
  readonly firstAt: number
  readonly epoch: string
  readonly era: number | null
  readonly correction: number | null
  readonly simulated: number
  /** The settings of that time, if the channel's unit, limits or calibration have changed since. */
  readonly earlier: Basis | undefined
  /** This is 0 once retention has left only the roll-up. */
  readonly hasSamples: number
  /** This is null while the block is still being written. */
  readonly rollup: Tally | null
}

/** What is true of every sample of a span. */
export type Provenance = Pick<Span, 'epoch' | 'era' | 'correction' | 'simulated' | 'earlier' | 'every'>

export interface SampleRow {
  readonly id: number
  readonly seq: number
  readonly at: number
  readonly value: number | null
}

/** What a span holds of a period. */
export interface Part<Of = Span> {
  readonly span: Of
  /** There is one tally per row, or only the roll-up if there are no rows. A value holds until the next. */
  readonly tallies: readonly Tally[]
  readonly rows?: readonly SampleRow[] | undefined
}

/** The spans of `@channel` that touch the period `@from` to `@to`. `shift` corrects their times. */
const TOUCHING = `
  FROM (SELECT *, coalesce(correction, 0) AS shift FROM sample_blocks) b
  CROSS JOIN rollups ON block = b.id AND channel = @channel
  WHERE start > @from - ${HOUR} AND start < @to AND coalesce(last_at + shift >= @from, 1)`

/** Spans whose roll-up lies wholly in the period. */
const WHOLE = 'last_id IS NOT NULL AND first_at + shift >= @from AND last_at + shift < @to'

/** Selects, without reading a roll-up, the only blocks that can hold a span that is not `WHOLE`. */
const NEAR_EDGE = `(start < @from OR start > @to - ${HOUR} OR b.id = (SELECT max(id) FROM sample_blocks))`

const SPANS = `
  SELECT block, slot, every, epoch, era, correction, simulated, has_samples AS hasSamples, last_id IS NULL AS open,
    first_id AS firstId, coalesce(last_id, (SELECT max(last_id) FROM sample_packs), 0) AS lastId,
    first_seq AS firstSeq, first_at + shift AS firstAt, last_at + shift AS lastAt, last_value AS lastValue,
    count, faults, min, min_at + shift AS minAt, max, max_at + shift AS maxAt, held_ms AS heldMs, area
  ${TOUCHING} AND b.id >= @block`

type SpanRow = Omit<Span, 'rollup' | 'earlier'> & Tally & { readonly open: number }

function spanOf(row: SpanRow, earlier: Basis | undefined): Span {
  const { block, slot, every, firstId, lastId, firstSeq, epoch, era, correction, simulated, hasSamples } = row
  const { firstAt, lastAt, lastValue, count, faults, min, minAt, max, maxAt, heldMs, area } = row
  const rollup = row.open
    ? null
    : { firstAt, lastAt, lastValue, count, faults, min, minAt, max, maxAt, heldMs, area }
  return {
    block,
    slot,
    every,
    firstId,
    lastId,
    firstSeq,
    firstAt,
    epoch,
    era,
    correction,
    simulated,
    earlier,
    hasSamples,
    rollup,
  }
}

export function* spansOf(reader: Reader, channel: string, { from, to }: Period, block = 0): Generator<Span> {
  const ranges = basisRanges(reader, channel)
  for (;;) {
    const sql = `${SPANS} ORDER BY b.id LIMIT ${SPANS_PER_QUERY}`
    const rows = reader.all<SpanRow>(sql, { channel, from, to, block })
    for (const row of rows) {
      block = row.block + 1
      yield spanOf(row, earlierAt(ranges, row.block))
    }
    if (rows.length < SPANS_PER_QUERY) return
  }
}

/**
 * A period in few tallies, for a chart. SQLite merges the whole roll-ups of each `widthMs`, which is several
 * times quicker than fetching them; these do not tell when their extremes were. The rest come as they are.
 */
export function coarseParts(
  reader: Reader,
  channel: string,
  { from, to }: Period,
  widthMs: number,
): Part<Pick<Span, 'earlier' | 'every'>>[] {
  const ranges = basisRanges(reader, channel)
  const merged = ranges.map(({ earlier, firstBlock, endBlock }) => ({
    span: { earlier, every: 0 },
    tallies: reader.all<Tally>(
      `SELECT min(first_at + shift) AS firstAt, max(last_at + shift) AS lastAt, sum(count) AS count,
        min(min) AS min, max(max) AS max, sum(held_ms + iif(last_value IS NULL, 0, every)) AS heldMs,
        total(area + coalesce(last_value, 0) * every) AS area, 0 AS faults, 0 AS minAt, 0 AS maxAt, NULL AS lastValue
      ${TOUCHING} AND ${WHOLE} AND count > 0 AND b.id >= @firstBlock AND b.id < @endBlock
      GROUP BY CAST(((first_at + last_at) / 2.0 + shift - @from) / @widthMs AS INTEGER)`,
      { channel, from, to, widthMs, firstBlock, endBlock },
    ),
  }))
  const edges = reader
    .all<SpanRow>(`${SPANS} AND ${NEAR_EDGE} AND NOT (${WHOLE})`, { channel, from, to, block: 0 })
    .map(row => spanOf(row, earlierAt(ranges, row.block)))
  return [...merged, ...partsOf(reader, edges, { from, to }, 'full')]
}

/** How many samples reading a period in full would pass over, and how many of them are the channel's. */
export function costOf(
  reader: Reader,
  channel: string,
  { from, to }: Period,
): { scanned: number; taken: number } {
  const sql = `SELECT total(last_id - first_id) AS scanned, total(count + faults) AS taken ${TOUCHING} AND has_samples`
  return reader.get(sql, { channel, from, to }) ?? { scanned: 0, taken: 0 }
}

export function rowsOf(reader: Reader, span: Span, { from, to }: Period, afterId = 0): SampleRow[] {
  if (!span.hasSamples) return []
  const shift = span.correction ?? 0
  return readSamples(reader, Math.max(span.firstId, afterId + 1), span.lastId, span.slot)
    .map(({ id, index, at, value }) => ({ id, seq: span.firstSeq + index, at: at + shift, value }))
    .filter(({ at }) => at >= from && at < to)
}

export function clockOf({ era, correction }: Provenance): ClockState {
  return clockState(era !== null, correction !== null)
}

export function sampleOf(span: Provenance, { seq, at, value }: SampleRow): Sample {
  return {
    epoch: span.epoch,
    seq,
    at,
    ...clockOf(span),
    value,
    status: value === null ? 'failed' : 'ok',
    ...(span.simulated ? { simulated: true } : {}),
    ...(span.earlier && { recordedWith: span.earlier }),
  }
}

/** `hourly` takes the roll-up of every span that lies wholly in the period; `full` only where samples are gone. */
export type Resolution = 'hourly' | 'full'

export function* partsOf(
  reader: Reader,
  spans: Iterable<Span>,
  period: Period,
  resolution: Resolution,
): Generator<Part> {
  let previous: Span | undefined
  for (const span of spans) {
    if (previous) yield partOf(previous, span.firstAt)
    previous = span
  }
  if (previous) yield partOf(previous, Infinity)

  function partOf(span: Span, nextAt: number): Part {
    const { rollup } = span
    const inside = rollup && rollup.firstAt >= period.from && rollup.lastAt < period.to
    if (rollup && (!span.hasSamples || (inside && resolution === 'hourly'))) {
      // An hour that cannot be split any more belongs to the period that holds its middle.
      const middle = (rollup.firstAt + rollup.lastAt) / 2
      hold(rollup, nextAt, span.every, period.to)
      return { span, tallies: middle >= period.from && middle < period.to ? [rollup] : [] }
    }
    const rows = rowsOf(reader, span, period)
    return { span, rows, tallies: heldTallies(rows, nextAt, span.every, period.to) }
  }
}

/** One tally for each row, its value held until the next. `nextAt` is when the sample after the last was taken. */
export function heldTallies(rows: readonly SampleRow[], nextAt: number, every: number, end: number): Tally[] {
  return rows.map((row, index) => {
    const tally = tallyOf(row.at, row.value)
    hold(tally, rows[index + 1]?.at ?? nextAt, every, end)
    return tally
  })
}
