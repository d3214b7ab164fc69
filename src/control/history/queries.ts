import { HOUR } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import type { Reader } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import { presentBasis, toPresentUnit } from './basis.ts'
import type { Bucket } from './buckets.ts'
import { Figures, inPresentUnit } from './figures.ts'
import { gapsOf } from './gaps.ts'
import type { Basis, ChannelInfo, Gap, LoggedChannel, Period, Sample } from './records.ts'
import {
  coarseParts,
  costOf,
  type Part,
  partsOf,
  type Provenance,
  rowsOf,
  sampleOf,
  type Span,
  spansOf,
} from './spans.ts'
import type { Summary, Tally } from './tally.ts'
import { texts } from './texts.ts'

const ALWAYS: Period = { from: -Infinity, to: Infinity }
const DEFAULT_PAGE = 2000
const LARGEST_PAGE = 10_000
const MOST_POINTS = 5000
/** A query blocks the event loop, so these bound the samples that it passes over and that it takes. */
const MOST_SCANNED = 250_000
const MOST_CHARTED = 25_000
const SCANNED_PER_SLICE = 1024

export interface PageRequest extends Period {
  readonly channel: string
  /** The `next` of the page before. */
  readonly after?: string | undefined
  readonly limit?: number | undefined
}

export interface Page {
  readonly samples: Sample[]
  /** Each gap of the period is on one page only. */
  readonly gaps: Gap[]
  /** This is null on the last page. An earlier page can be short. */
  readonly next: string | null
}

export interface Chart {
  readonly buckets: Bucket[]
  readonly summary: Summary | undefined
  readonly gaps: Gap[]
}

/** What listing samples needs: an agent's own log, or a hub's copy of it. */
export interface SampleLog extends Pick<History, 'channel' | 'channels' | 'page' | 'gaps' | 'lastRecord'> {
  walkAsRecorded(channel: string, period: Period): Iterable<Part<Provenance>>
}

/** Reads the log. Times are ms since 1970; `from` is inside a period and `to` is not. Figures are in a channel's present unit. */
export class History {
  readonly #reader: Reader

  constructor(reader: Reader) {
    this.#reader = reader
  }

  /** Every channel that was ever logged, as last configured. */
  channels(): LoggedChannel[] {
    return this.#reader
      .all<{ info: string; removed: number }>('SELECT info, removed FROM history_channels ORDER BY id')
      .map(row => ({ ...(JSON.parse(row.info) as ChannelInfo), removed: row.removed > 0 }))
  }

  /** Fails with UNKNOWN_CHANNEL. The other methods simply find nothing for such a channel. */
  channel(id: string): LoggedChannel {
    return findChannel(this.channels(), id)
  }

  /** Samples in the order they were taken, whatever the clock did. */
  page({ channel, from, to, after, limit = DEFAULT_PAGE }: PageRequest): Page {
    const period = checkPeriod(from, to)
    checkCount('limit', limit, LARGEST_PAGE)
    const start = readCursor(after)
    const samples: Sample[] = []
    let position = start
    let scanned = 0
    const pageUntil = (end: Cursor | undefined): Page => ({
      samples,
      gaps: gapsOf(this.#reader, channel, period, { after: start.id, through: end?.id ?? Infinity }),
      next: end ? `${end.block}-${end.id}` : null,
    })
    for (const span of spansOf(this.#reader, channel, period, start.block)) {
      if (scanned > MOST_SCANNED) return pageUntil(position)
      for (const row of rowsOf(this.#reader, span, period, start.id)) {
        if (samples.length === limit) return pageUntil(position)
        samples.push(sampleOf(span, row))
        position = { block: span.block, id: row.id }
      }
      if (samples.length > 0) scanned += span.lastId - span.firstId
    }
    return pageUntil(undefined)
  }

  gaps(channel: string, from: number, to: number): Gap[] {
    return gapsOf(this.#reader, channel, checkPeriod(from, to))
  }

  /** Returns undefined if the period has no good sample. */
  summary(channel: string, from: number, to: number): Summary | undefined {
    const period = checkPeriod(from, to)
    const parts = partsOf(this.#reader, spansOf(this.#reader, channel, period), period, 'hourly')
    return new Figures(this.#basis(channel), period).addAll(parts).summary()
  }

  /** At most `points` buckets. They are an hour wide or more where reading the samples would take too long. */
  chart(channel: string, from: number, to: number, points: number): Chart {
    const period = checkPeriod(from, to)
    checkCount('points', points, MOST_POINTS)
    const width = (to - from) / points
    const fine = width < HOUR && this.#quickToRead(channel, period)
    const parts = fine
      ? this.walkAsRecorded(channel, period)
      : coarseParts(this.#reader, channel, period, width)
    const figures = new Figures(this.#basis(channel), period, points).addAll(parts)
    const summary = fine ? figures.summary() : this.summary(channel, from, to)
    return { buckets: figures.buckets, summary, gaps: gapsOf(this.#reader, channel, period) }
  }

  /**
   * Good values taken at the wall time `since` or later, oldest first, in slices that are each quick to read.
   * Those whose time is in doubt are left out. Nothing is held open between slices. They are given in the unit
   * of `wanted`, which the log may not have been told of yet.
   */
  *recent(channel: string, since: number, wanted?: Basis): Generator<{ at: number; value: number }[]> {
    const present = this.#basis(channel)
    const period = { from: since, to: Infinity }
    for (const span of spansOf(this.#reader, channel, period)) {
      const convert = toPresentUnit(span.earlier ?? present, wanted ?? present)
      if (span.era !== null || !convert) continue
      for (let firstId = span.firstId; firstId <= span.lastId; firstId += SCANNED_PER_SLICE) {
        const slice = { ...span, firstId, lastId: Math.min(span.lastId, firstId + SCANNED_PER_SLICE - 1) }
        yield rowsOf(this.#reader, slice, period).flatMap(({ at, value }) =>
          value === null ? [] : { at, value: convert(value) },
        )
      }
    }
  }

  /** The time of a channel's newest sample, or of the end of its newest gap if that came after. */
  lastRecord(channel: string): { at: number; clockSynced: boolean } | undefined {
    const sql = 'SELECT block FROM rollups WHERE channel = ? ORDER BY block DESC LIMIT 1'
    const newest = this.#reader.get<Pick<Span, 'block'>>(sql, channel)
    const [span] = spansOf(this.#reader, channel, ALWAYS, newest?.block)
    const gap = this.#reader.get<Stamp>(
      'SELECT to_at AS at, to_era AS era FROM gaps WHERE channel = ? AND to_id > ? ORDER BY id DESC LIMIT 1',
      channel,
      span?.lastId ?? 0,
    )
    if (gap) return { at: gap.at, clockSynced: gap.era === null }
    if (!span) return undefined
    const at = span.rollup?.lastAt ?? rowsOf(this.#reader, span, ALWAYS).at(-1)?.at ?? span.firstAt
    return { at, clockSynced: span.era === null }
  }

  /** All that is kept of a period, at most an hour at a time. Nothing is held open between steps. */
  walkAsRecorded(channel: string, period: Period): Iterable<Part> {
    return partsOf(this.#reader, spansOf(this.#reader, channel, period), period, 'full')
  }

  /** Walks a period in the present unit, leaving out the values that cannot be converted to it. */
  *walk(channel: string, period: Period): Iterable<Part> {
    const present = this.#basis(channel)
    for (const part of this.walkAsRecorded(channel, period)) yield inPresentUnit(part, present)
  }

  /** A period's tallies in the present unit, an hour at a time: its roll-up if that `isEnough`, or else its samples. */
  *outline(
    channel: string,
    period: Period,
    isEnough: (rollup: Tally) => boolean,
  ): Generator<readonly Tally[]> {
    const present = this.#basis(channel)
    for (const span of spansOf(this.#reader, channel, period)) {
      const resolution = span.rollup && isEnough(span.rollup) ? 'hourly' : 'full'
      for (const part of partsOf(this.#reader, [span], period, resolution))
        yield inPresentUnit(part, present).tallies
    }
  }

  #basis(channel: string): Basis {
    return presentBasis(this.#reader, channel) ?? { unit: '' }
  }

  #quickToRead(channel: string, period: Period): boolean {
    const { scanned, taken } = costOf(this.#reader, channel, period)
    return scanned <= MOST_SCANNED && taken <= MOST_CHARTED
  }
}

export function findChannel(channels: readonly LoggedChannel[], id: string): LoggedChannel {
  const found = channels.find(channel => channel.id === id.toLowerCase())
  if (found) return found
  const ids = channels.map(channel => channel.id)
  throw new HerculesError(
    'UNKNOWN_CHANNEL',
    texts.noChannel({ id: id.slice(0, 60), near: nearest(id, ids), ids }),
  )
}

export function checkPeriod(from: number, to: number): Period {
  if (from < to) return { from, to }
  throw new HerculesError('BAD_PERIOD', texts.emptyPeriod)
}

function checkCount(name: string, count: number, most: number): void {
  if (Number.isInteger(count) && count >= 1 && count <= most) return
  throw new HerculesError('BAD_VALUE', `"${name}" must be a whole number from 1 to ${most}.`)
}

interface Cursor {
  readonly block: number
  readonly id: number
}

function readCursor(text = '0-0'): Cursor {
  const [, block, id] = /^(\d{1,15})-(\d{1,15})$/.exec(text) ?? []
  if (block && id) return { block: Number(block), id: Number(id) }
  throw new HerculesError(
    'BAD_CURSOR',
    '"after" is not a place in the log. Use the "next" of the page before.',
  )
}
