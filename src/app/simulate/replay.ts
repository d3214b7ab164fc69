/** Where a recording lies in time. Its times only go forward, so they part from its clock where that steps. */
import type { Recording } from './csv/recording.ts'
import type { ClockStep, Point } from './csv/series.ts'

/** One clock timed every channel, and the channel with the most rows saw its steps best. */
export function clockStepsOf({ channels }: Recording): readonly ClockStep[] {
  return channels.toSorted((a, b) => b.points.length - a.points.length)[0]?.clockSteps ?? []
}

export function spanOf({ channels }: Recording): { from: number; to: number } {
  const ends = channels.flatMap(({ points }) => [points[0]?.at ?? [], points.at(-1)?.at ?? []].flat())
  return { from: Math.min(...ends), to: Math.max(...ends) }
}

/** The recording's time when its clock first showed `shown`. */
export function recordedAt(recording: Recording, shown: number): number {
  let at = shown
  for (const step of clockStepsOf(recording)) if (at >= step.at) at -= step.byMs
  return at
}

/** The two rows furthest apart: where to look for a mistyped year. */
export function widestGap({ channels }: Recording): readonly [Point, Point] | undefined {
  let widest: [Point, Point] | undefined
  for (const { points } of channels) {
    for (const [index, point] of points.entries()) {
      const before = points[index - 1]
      if (before && (!widest || point.at - before.at > widest[1].at - widest[0].at)) widest = [before, point]
    }
  }
  return widest
}
