import { ifDifferent, toPresentUnit } from '../../../control/history/basis.ts'
import { Figures } from '../../../control/history/figures.ts'
import { gapsAmong } from '../../../control/history/gaps.ts'
import {
  type Chart,
  checkPeriod,
  findChannel,
  type Page,
  type PageRequest,
  type SampleLog,
} from '../../../control/history/queries.ts'
import type { Basis, Gap, LoggedChannel, Period, Sample } from '../../../control/history/records.ts'
import {
  heldTallies,
  type Part,
  type Provenance,
  sampleOf,
  type SampleRow,
} from '../../../control/history/spans.ts'
import { DAY } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Reader } from '../../../base/store/store.ts'
import { allGaps, type HubGap, type HubSpan as Span } from './holes.ts'
import { texts } from '../texts.ts'

const LONGEST_CHART_DAYS = 31

/** The last sample of a page. The gaps that began by `latest` were on that page or an earlier one. */
interface Cursor {
  readonly span: number
  readonly seq: number
  readonly latest: number
}

/** The hub's copy of one agent's log. */
export class AgentLog implements SampleLog {
  readonly #reader: Reader
  readonly #agent: string

  constructor(reader: Reader, agent: string) {
    this.#reader = reader
    this.#agent = agent
  }

  channels(): LoggedChannel[] {
    return this.#bodies("lane = 'channel' ORDER BY name")
  }

  channel(id: string): LoggedChannel {
    return findChannel(this.channels(), id)
  }

  page({ channel, from, to, after, limit = Infinity }: PageRequest): Page {
    const period = checkPeriod(from, to)
    const start = readCursor(after)
    const spans = this.#spans(channel)
    const samples: Sample[] = []
    let position = start
    const pageUntil = (end: Cursor | undefined): Page => ({
      samples,
      gaps: this.#gaps(channel, spans, period).filter(
        gap => gap.from > start.latest && gap.from <= (end?.latest ?? Infinity),
      ),
      next: end ? `${end.span}_${end.seq}_${Math.round(end.latest)}` : null,
    })
    // If retention has deleted the cursor's span, it has deleted the earlier ones too.
    const first = spans.findIndex(({ id }) => id === start.span)
    for (const span of spans.slice(Math.max(first, 0))) {
      for (const row of this.#rows(span, period, span.id === start.span ? start.seq : -1)) {
        if (samples.length === limit) return pageUntil(position)
        samples.push(sampleOf(span, row))
        position = { span: span.id, seq: row.seq, latest: Math.max(position.latest, row.at) }
      }
    }
    return pageUntil(undefined)
  }

  gaps(channel: string, from: number, to: number): Gap[] {
    return this.#gaps(channel, this.#spans(channel), checkPeriod(from, to))
  }

  /** The hub has no roll-ups, so every sample of the period is read. */
  chart(channel: string, from: number, to: number, points: number): Chart {
    const period = checkPeriod(from, to)
    if (to - from > LONGEST_CHART_DAYS * DAY)
      throw new HerculesError('BAD_REQUEST', texts.longChart({ days: LONGEST_CHART_DAYS }))
    const figures = new Figures(this.channel(channel), period, points).addAll(
      this.walkAsRecorded(channel, period),
    )
    return { buckets: figures.buckets, summary: figures.summary(), gaps: this.gaps(channel, from, to) }
  }

  /** The value is in the channel's present unit. */
  latest(channel: LoggedChannel): Pick<SampleRow, 'at' | 'value'> | undefined {
    const row = this.#reader.get<Pick<SampleRow, 'at' | 'value'> & { basis: string | null }>(
      `SELECT at + coalesce(correction, 0) AS at, value, basis
      FROM (SELECT * FROM fleet_spans WHERE agent = ? AND channel = ? ORDER BY rank DESC, block DESC, id DESC LIMIT 1)
      JOIN fleet_samples ON span = id AND seq = lastSeq`,
      this.#agent,
      channel.id,
    )
    if (!row || row.value === null || row.basis === null) return row
    const convert = toPresentUnit(JSON.parse(row.basis) as Basis, channel)
    return convert && { at: row.at, value: convert(row.value) }
  }

  /** The hub cannot know an agent's last record, since later samples may not have been sent yet. */
  lastRecord(): undefined {
    return undefined
  }

  *walkAsRecorded(channel: string, period: Period): Iterable<Part<Provenance>> {
    const spans = this.#spans(channel)
    for (const [index, span] of spans.entries()) {
      const rows = this.#rows(span, period)
      const nextAt = spans[index + 1]?.firstAt ?? Infinity
      if (rows.length > 0) yield { span, rows, tallies: heldTallies(rows, nextAt, span.every, period.to) }
    }
  }

  #spans(channel: string): Span[] {
    const present = this.channel(channel)
    const rows = this.#reader.all<Omit<Span, 'earlier'> & { basis: string | null }>(
      `SELECT id, epoch, era, correction, simulated, firstSeq, lastSeq, coalesce(every, ?) AS every, basis,
        firstAt + coalesce(correction, 0) AS firstAt, lastAt + coalesce(correction, 0) AS lastAt
      FROM fleet_spans WHERE agent = ? AND channel = ? ORDER BY rank, block, id`,
      present.every,
      this.#agent,
      channel,
    )
    // A year has thousands of spans but few bases, so each basis is parsed once.
    const bases = [...new Set(rows.flatMap(({ basis }) => basis ?? []))]
    const earlier = new Map<string | null, Basis | undefined>(
      bases.map(basis => [basis, ifDifferent(JSON.parse(basis) as Basis, present)]),
    )
    return rows.map(row => ({ ...row, earlier: earlier.get(row.basis) }))
  }

  #rows({ id, correction, firstAt, lastAt }: Span, { from, to }: Period, afterSeq = -1): SampleRow[] {
    if (lastAt < from || firstAt >= to) return []
    return this.#reader.all(
      `SELECT seq AS id, seq, at + :shift AS at, value FROM fleet_samples
      WHERE span = :id AND seq > :afterSeq AND at + :shift >= :from AND at + :shift < :to ORDER BY seq`,
      { id, afterSeq, from, to, shift: correction ?? 0 },
    )
  }

  #gaps(channel: string, spans: readonly Span[], period: Period): Gap[] {
    const recorded = this.#bodies<HubGap>("lane = 'gap' AND subject = ?", channel)
    return gapsAmong(allGaps(spans, recorded), period).sort((a, b) => a.from - b.from)
  }

  #bodies<Body>(filter: string, ...parameters: string[]): Body[] {
    const sql = `SELECT body FROM fleet_records WHERE agent = ? AND ${filter}`
    return this.#reader
      .all<{ body: string }>(sql, this.#agent, ...parameters)
      .map(row => JSON.parse(row.body) as Body)
  }
}

function readCursor(text: string | undefined): Cursor {
  if (text === undefined) return { span: 0, seq: 0, latest: -Infinity }
  const [, span, seq, latest] = /^(\d{1,16})_(\d{1,16})_(-?\d{1,16})$/.exec(text) ?? []
  if (latest) return { span: Number(span), seq: Number(seq), latest: Number(latest) }
  throw new HerculesError(
    'BAD_CURSOR',
    '"after" is not a place in the log. Use the "next" of the page before.',
  )
}
