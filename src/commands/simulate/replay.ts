/** Locates a recording in time. Its times only go forward, so they differ from its clock after a step. */
import type { Recording } from './csv/recording.ts'
import type { ClockStep, Point } from './csv/series.ts'

/** Uses the clock steps of the channel with the most rows, since one clock timed every channel. */
export function clockStepsOf({ channels }: Recording): readonly ClockStep[] {
  return channels.toSorted((a, b) => b.points.length - a.points.length)[0]?.clockSteps ?? []
}

/** The span ends when the first value expires after the last row, so a slow channel causes no outage. */
export function spanOf({ channels }: Recording): { from: number; to: number } {
  const times = (place: number): number[] => channels.flatMap(({ points }) => points.at(place)?.at ?? [])
  const lastRow = Math.max(...times(-2))
  return { from: Math.min(...times(0)), to: Math.min(...times(-1).filter(end => end > lastRow)) }
}

/** The recording's time when its clock first showed `shown`. */
export function recordedAt(recording: Recording, shown: number): number {
  let at = shown
  for (const step of clockStepsOf(recording)) if (at >= step.at) at -= step.byMs
  return at
}

/** Finds the longest gap between two rows, which is where to look for a mistyped year. */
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
