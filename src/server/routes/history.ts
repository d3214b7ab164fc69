import * as v from 'valibot'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { History, SampleLog } from '../../control/history/queries.ts'
import type { Gap, Period } from '../../control/history/records.ts'
import { isoTime, parseTime, timeText } from '../../base/protocol/validate.ts'
import type { Clock } from '../../base/clock.ts'
import { DAY } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Call, count, type Route, route, Sent } from '../route.ts'
import { languages, word } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from '../../control/history/texts.ts'

const END_OF_TIME = Date.UTC(9999, 0)

const period = { from: v.optional(timeText), to: v.optional(timeText) }
export const periodQuery = v.object(period)
const separator = v.optional(v.picklist([',', ';']))

const pageSchema = v.object({
  samples: v.array(
    v.object({
      epoch: v.string(),
      seq: v.number(),
      at: v.string(),
      clockSynced: v.boolean(),
      value: v.nullable(v.number()),
      status: v.string(),
    }),
  ),
  gaps: v.array(v.object({ from: v.string(), to: v.nullable(v.string()), cause: v.string() })),
  next: v.nullable(v.string()),
})

const CSV = { 'content-type': 'text/csv; charset=utf-8' }
const PAGE = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
}

const timeOr = (text: string | undefined, fallback: number): number =>
  text === undefined ? fallback : parseTime(text)

/** Returns the period that the query asks for. By default it ends now and is `length` long. */
export function spanOf(query: v.InferOutput<typeof periodQuery>, length: number, clock: Clock): Period {
  const to = timeOr(query.to, clock.now() + 1)
  const from = timeOr(query.from, to - length)
  if (from <= to || query.to !== undefined) return { from, to }
  throw new HerculesError('BAD_PERIOD', texts.notBegun)
}

interface HistoryParts extends Uses<'store' | 'clock'> {
  readonly history: History
  readonly profile: () => BaseProfile
}

export function historyRoutes({ store, clock, profile, ...parts }: HistoryParts): Route[] {
  const history = (): Promise<History> => store.flush().then(() => parts.history)
  return [
    samplesRoute({ path: '/api/history/:channel', access: 'read_history' }, async () => {
      return { history: await history(), timezone: profile().agent.timezone }
    }),
    chartRoute({ path: '/api/history/:channel/chart', access: 'read_history' }, clock, history),
    route({
      method: 'GET',
      path: '/api/report',
      summary: 'A printable page or CSV; the last seven days by default',
      access: 'read_history',
      query: v.object({
        ...period,
        channels: v.optional(v.pipe(v.string(), v.description('Ids with commas between; all by default'))),
        format: v.optional(v.picklist(['html', 'csv']), 'html'),
        language: v.optional(v.picklist(languages())),
        separator,
      }),
      handle: async ({ query }) => {
        const { buildReport, reportCsv, reportHtml } = await import('../../control/history/report/index.ts')
        const { name: title, timezone, language } = profile().agent
        const channels = query.channels?.split(',').map(id => id.trim())
        const request = { channels, title, timezone, language: query.language ?? language, now: clock.now() }
        const report = buildReport(await history(), { ...spanOf(query, 7 * DAY, clock), ...request })
        return query.format === 'csv'
          ? new Sent(200, reportCsv(report, query), CSV)
          : new Sent(200, reportHtml(report), PAGE)
      },
    }),
  ]
}

/** Serves an agent's own log, and a hub's copy of it, in one shape. */
export function samplesRoute(
  { path, access }: Pick<Route, 'path' | 'access'>,
  open: (param: Call['param']) => Promise<{ history: SampleLog; timezone: string }>,
): Route {
  return route({
    method: 'GET',
    path,
    summary: "A channel's samples and gaps, oldest first",
    access,
    query: v.object({
      ...period,
      format: v.optional(v.picklist(['json', 'csv']), 'json'),
      separator,
      limit: count(10_000, 1000),
      after: v.optional(v.string()),
    }),
    response: pageSchema,
    handle: async ({ param, query, origin, language }) => {
      const { history, timezone } = await open(param)
      const { id: channel } = history.channel(param('channel'))
      const request = { channel, from: timeOr(query.from, 0), to: timeOr(query.to, END_OF_TIME) }
      if (query.format === 'csv') {
        const { samplesCsv } = await import('../../control/history/report/index.ts')
        return new Sent(
          200,
          samplesCsv(history, { ...request, timezone, language, separator: query.separator }),
          CSV,
        )
      }
      const { samples, gaps, next } = history.page({ ...request, after: query.after, limit: query.limit })
      const url = origin + path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(param(name)))
      const rest = { from: isoTime(request.from), to: isoTime(request.to), limit: String(query.limit) }
      return {
        samples: samples.map(sample => ({ ...sample, at: isoTime(sample.at) })),
        gaps: gaps.map(gap => gapView(gap, language)),
        next: next && `${url}?${new URLSearchParams({ ...rest, after: next }).toString()}`,
      }
    },
  })
}

export function chartRoute(
  { path, access }: Pick<Route, 'path' | 'access'>,
  clock: Clock,
  open: (param: Call['param']) => Promise<Pick<History, 'channel' | 'chart'>>,
): Route {
  return route({
    method: 'GET',
    path,
    summary: 'Lowest, mean and highest value, in all and in equal steps; the last day by default',
    access,
    query: v.object({ ...period, points: count(2000, 300) }),
    handle: async ({ param, query, language }) => {
      const history = await open(param)
      const { from, to } = spanOf(query, DAY, clock)
      const { id } = history.channel(param('channel'))
      const { buckets, summary, gaps } = history.chart(id, from, to, query.points)
      return {
        from: isoTime(from),
        to: isoTime(to),
        buckets: buckets.map(it => ({ ...it, from: isoTime(it.from), to: isoTime(it.to) })),
        summary: summary && { ...summary, minAt: isoTime(summary.minAt), maxAt: isoTime(summary.maxAt) },
        gaps: gaps.map(gap => gapView(gap, language)),
      }
    },
  })
}

function gapView({ from, to, detail, ...gap }: Gap, language: string): object {
  return {
    from: isoTime(from),
    to: to === null ? null : isoTime(to),
    ...gap,
    detail: detail && word(detail, language),
  }
}
