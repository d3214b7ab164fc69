import { DAY, fromWallTime, HOUR, MINUTE, type Period, zoneOffset } from '../state/time.ts'

export type Scale = (value: number) => number

export function scale([from, to]: readonly [number, number], [start, end]: readonly [number, number]): Scale {
  return value => Math.round((start + ((value - from) / (to - from || 1)) * (end - start)) * 10) / 10
}

/** Round values that enclose a range, no closer together than the channel can tell apart. */
export function valueTicks(
  min: number,
  max: number,
  decimals: number,
): { ticks: number[]; decimals: number } {
  const rough = Math.max((max - min) / 4, 10 ** -decimals)
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find(times => times * power >= rough) ?? 10)
  const margin = min === max ? 1 : 0
  const [first, last] = [Math.floor(min / step) - margin, Math.ceil(max / step) + margin]
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
    decimals: Math.max(0, -Math.floor(Math.log10(step))),
  }
}

const TIME_STEPS = [
  ...[1, 5, 10, 15, 30].map(count => count * MINUTE),
  ...[1, 2, 3, 6, 12].map(count => count * HOUR),
  ...[1, 2, 4, 7].map(count => count * DAY),
]

/** At most `most` round times on the zone's clocks. */
export function timeTicks(
  { from, to }: Period,
  most: number,
  zone: string,
): { at: number; midnight: boolean }[] {
  const step = TIME_STEPS.find(size => (to - from) / size <= most) ?? 14 * DAY
  const first = Math.ceil((from + zoneOffset(from, zone)) / step)
  const last = Math.floor((to + zoneOffset(to, zone)) / step)
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step).map(wall => ({
    at: fromWallTime(wall, zone),
    midnight: wall % DAY === 0,
  }))
}
