import { limitStretches, valuesOf } from '../../../base/protocol/limit-stretches.ts'
import { DAY, HOUR, MINUTE } from '../../../base/duration.ts'
import type { Bucket } from '../buckets.ts'
import type { Period } from '../records.ts'
import { type Analysis, CHART_POINTS } from './analysis.ts'
import { type Markup, markup } from './markup.ts'
import { endSoFar, numberText, type Report } from './report.ts'
import { texts } from './texts.ts'

const [WIDTH, HEIGHT] = [720, 230]
const [LEFT, RIGHT, TOP, BOTTOM] = [48, 690, 10, 196]
const MOST_TIME_TICKS = 8
const TIME_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map(n => n * MINUTE),
  ...[1, 2, 3, 6, 12].map(n => n * HOUR),
  ...[1, 2, 4, 7, 14, 28, 56, 91, 182, 365].map(n => n * DAY),
]

type Scale = (value: number) => number

/** The mean as a line, the range behind it, the limits as a band, and gaps hatched. `id` is unique in the page. */
export function chartSvg(report: Report, analysis: Analysis, id: string): Markup {
  const number = (value: number): string => report.say(numberText(value))
  const { channel, buckets } = analysis
  const stretches = limitStretches(report, buckets, channel.limits)
  const allLimits = stretches.flatMap(stretch => valuesOf(stretch.limits))
  const ticks = channel.binary
    ? [0, 1]
    : valueTicks([...buckets.flatMap(bucket => [bucket.min, bucket.max]), ...allLimits])
  const x = scale(report.from, report.to, LEFT, RIGHT)
  const y = scale(Math.min(...ticks), Math.max(...ticks), BOTTOM, TOP)
  const limited = stretches.filter(({ limits }) => valuesOf(limits).length > 0)
  const gaps = merged(analysis.gaps.map(gap => ({ from: x(gap.from), to: x(gap.to ?? endSoFar(report)) })))
  const runs = unbrokenRuns(report, analysis)

  return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${report.say(texts.chartOf({ name: channel.id }))}">
<pattern id="${id}" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path class="hatch" d="M2 0V5"/></pattern>
${limited.map(({ from, to, limits }) => markup`<path class="band" d="M${x(from)} ${y(limits.max ?? Infinity)}H${x(to)}V${y(limits.min ?? -Infinity)}H${x(from)}Z"/>`)}
${ticks.map(tick => markup`<path class="grid" d="M${LEFT} ${y(tick)}H${RIGHT}"/><text x="${LEFT - 6}" y="${y(tick) + 3}" text-anchor="end">${number(tick)}</text>`)}
${timeTicks(report).map(at => markup`<g class="time">${timeLabel(report, at, x(at))}</g>`)}
${limited.flatMap(({ from, to, limits }) => valuesOf(limits).map(limit => markup`<path class="limit" d="M${x(from)} ${y(limit)}H${x(to)}"/><text class="limit-label" x="${x(to) + 4}" y="${y(limit) + 3}">${number(limit)}</text>`))}
${gaps.map(({ from, to }) => markup`<path class="gap" fill="url(#${id})" d="M${from} ${TOP}H${Math.max(to, from + 1)}V${BOTTOM}H${from}Z"/>`)}
<path class="range" d="${runs.map(run => `${line(run, x, b => y(b.max))}${line(run.toReversed(), x, b => y(b.min)).replace('M', 'L')}Z`)}"/>
<path class="mean" d="${runs.map(run => `${line(run, x, b => y(b.mean))}h0`)}"/>
</svg>`
}

/** Values outside the domain stop at its edge. */
function scale(from: number, to: number, start: number, end: number): Scale {
  return value => {
    const share = Math.min(1, Math.max(0, (value - from) / (to - from)))
    return Math.round((start + share * (end - start)) * 10) / 10
  }
}

function line(run: readonly Bucket[], x: Scale, y: (bucket: Bucket) => number): string {
  return `M${run.map(bucket => `${x((bucket.from + bucket.to) / 2)} ${y(bucket)}`).join('L')}`
}

/** Splits the buckets into runs, so that no line is drawn across time that has no values. */
function unbrokenRuns({ from, to }: Period, { channel, buckets }: Analysis): Bucket[][] {
  const reach = Math.max((to - from) / CHART_POINTS, 2.5 * channel.every)
  const runs: Bucket[][] = []
  let lastAt = -Infinity
  for (const bucket of buckets) {
    if (bucket.from - lastAt > reach) runs.push([])
    runs.at(-1)?.push(bucket)
    lastAt = bucket.to
  }
  return runs
}

/** Joins stretches that would touch on paper, so that thousands of gaps stay a small drawing. */
function merged(stretches: readonly Period[]): Period[] {
  const joined: { from: number; to: number }[] = []
  for (const { from, to } of stretches.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1)
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to)
    else joined.push({ from, to })
  }
  return joined
}

/** Round values that enclose all of `values`. */
function valueTicks(values: readonly number[]): number[] {
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1]
  const margin = most - least > 1e-6 ? 0 : 1
  const [low, high] = [least - margin, most + margin]
  const rough = (high - low) / 6
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find(factor => factor * power >= rough) ?? 10)
  const first = Math.floor(low / step)
  const length = Math.ceil(high / step) - first + 1
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)))
}

/** Round local times. */
function timeTicks({ from, to, time }: Report): number[] {
  const rough = (to - from) / MOST_TIME_TICKS
  const step = TIME_STEPS.find(candidate => candidate >= rough) ?? Math.ceil(rough / DAY) * DAY
  const ticks: number[] = []
  const unit = Math.min(step, DAY)
  for (let local = Math.ceil((from + time.offsetMs(from)) / unit) * unit; ; local += step) {
    const at = local - time.offsetMs(local - time.offsetMs(local))
    if (at > to) return ticks
    if (at >= from) ticks.push(at)
  }
}

function timeLabel({ from, to, time }: Report, at: number, x: number): Markup {
  const [date, clock] = time.readable(at).split(' ')
  const lines = to - from > MOST_TIME_TICKS * 12 * HOUR ? [date] : [clock?.slice(0, 5), date]
  return markup`<path class="grid" d="M${x} ${TOP}V${BOTTOM + 4}"/>${lines.map(
    (text, index) =>
      markup`<text x="${x}" y="${BOTTOM + 4}" dy="${1.2 * (index + 1)}em" text-anchor="middle">${text}</text>`,
  )}`
}
