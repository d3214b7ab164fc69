import type { Chart } from '../../modules/dashboard/views.ts'
import type { Limits } from '../../base/protocol/excursion.ts'
import type { Period } from '../state/time.ts'
import type { Scale } from './scales.ts'

export interface Point {
  readonly at: number
  readonly from: number
  /** The limits that held at this point, if the channel's settings have changed since. */
  readonly limits?: Limits
  readonly min: number
  readonly mean: number
  readonly max: number
}

export interface Series extends Period {
  readonly points: readonly Point[]
  /** The points between one gap and the next. No line is drawn across a gap. */
  readonly stretches: readonly (readonly Point[])[]
  readonly gaps: readonly (Period & { readonly cause: string })[]
  readonly min: number
  readonly max: number
}

/** Parses a period. One that has not ended yet is cut off at `end`. */
export function periodOf({ from, to }: { from: string; to: string | null }, end = Infinity): Period {
  return { from: Date.parse(from), to: Math.min(end, to === null ? end : Date.parse(to)) }
}

export function seriesOf(chart: Chart): Series {
  const period = periodOf(chart)
  const gaps = chart.gaps.map(gap => ({ ...periodOf(gap, period.to), cause: gap.cause }))
  const points = chart.buckets.map(({ from, to, ...values }) => ({
    at: (Date.parse(from) + Date.parse(to)) / 2,
    from: Date.parse(from),
    ...values,
  }))
  const stretches: Point[][] = []
  for (const point of points) {
    const before = stretches.at(-1)?.at(-1)
    if (!before || gaps.some(gap => gap.from < point.at && gap.to > before.at)) stretches.push([])
    stretches.at(-1)?.push(point)
  }
  const [min, max] = [Math.min(...points.map(it => it.min)), Math.max(...points.map(it => it.max))]
  return { ...period, points, stretches, gaps, min, max }
}

/** A binary channel is drawn in steps, and by its highest value, so that a door's brief opening shows. */
export function linePath({ stretches }: Series, x: Scale, y: Scale, binary: boolean): string {
  const step = (point: Point, index: number): string => {
    if (index === 0) return `M${x(point.at)} ${y(binary ? point.max : point.mean)}h0`
    return binary ? `H${x(point.at)}V${y(point.max)}` : `L${x(point.at)} ${y(point.mean)}`
  }
  return stretches.flatMap(points => points.map(step)).join('')
}

/** Draws the band between the lowest and the highest value of each step. */
export function bandPath({ stretches }: Series, x: Scale, y: Scale): string {
  const outline = (points: readonly Point[]): string[] => [
    ...points.map(({ at, max }) => `${x(at)} ${y(max)}`),
    ...points.toReversed().map(({ at, min }) => `${x(at)} ${y(min)}`),
  ]
  return stretches.map(points => `M${outline(points).join('L')}z`).join('')
}

/** The point for a moment, unless the moment is in a gap or outside what was recorded. */
export function pointAt({ stretches, from, to }: Series, at: number): Point | undefined {
  const reach = (to - from) / 100
  const distance = (point: Point): number => Math.abs(point.at - at)
  const covers = (points: readonly Point[]): boolean =>
    points.some(point => point.at <= at + reach) && points.some(point => point.at >= at - reach)
  return stretches
    .filter(covers)
    .flat()
    .toSorted((a, b) => distance(a) - distance(b))[0]
}

/** Places a period on the axis, at least two pixels wide, so that twenty seconds still show in a week. */
export function spanOn(x: Scale, within: Period, { from, to }: Period): { x: number; width: number } {
  const left = Math.min(x(Math.max(from, within.from)), x(within.to) - 2)
  return { x: left, width: Math.max(2, x(Math.min(to, within.to)) - left) }
}
