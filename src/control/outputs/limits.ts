/** The arithmetic of an output's limits. Every time here is steady time: see `Timeline.steady`. */
import type { OutputConfig } from '../../base/profile/profile.ts'
import { DAY, MINUTE, SECOND } from '../../base/duration.ts'
import type { Refusal, StopCode } from '../action.ts'

export type Span = readonly [start: number, end: number]

/** What an output has done that its limits still care about. */
export interface Usage {
  /** Times away from safe in the last 24 hours, by start. */
  readonly runs: readonly Span[]
  /** When it last returned to safe, and whether a limit made it. */
  readonly rest?: { readonly since: number; readonly forced: boolean }
}

/** How long a run lasts from its start, and why it will end. */
export interface Term {
  readonly ms: number
  readonly code: Extract<StopCode, 'TIME_UP' | 'MAX_ON' | 'MAX_OFF' | 'DAILY_LIMIT'>
}

const FORCED_REST_MS = MINUTE
const SHORTEST_RUN_MS = SECOND
const MAX_RUNS_KEPT = 100

export function refusalToLeaveSafe(output: OutputConfig, usage: Usage, now: number): Refusal | undefined {
  const restLeft = restEnds(output, usage) - now
  const { maxOnPerDay } = output
  if (maxOnPerDay !== undefined) {
    const shortest = Math.min(SHORTEST_RUN_MS, maxOnPerDay)
    if (dailyAllowance(maxOnPerDay, usage.runs, now) < shortest) {
      const untilFree = timeUntilUsedAtMost(maxOnPerDay - shortest, usage.runs, now)
      return { code: 'DAILY_LIMIT', retryInMs: Math.ceil(Math.max(restLeft, untilFree, 1)) }
    }
  }
  return restLeft > 0
    ? { code: output.safe ? 'MIN_ON' : 'MIN_OFF', retryInMs: Math.ceil(restLeft) }
    : undefined
}

/** A compressor that has stopped must stay stopped for `minOff`, though running is its safe state. */
export function shortestRun(output: OutputConfig): number {
  return output.safe ? (output.minOff ?? 0) : 0
}

/** The time that was asked for, unless a limit comes first. */
export function termOf(output: OutputConfig, usage: Usage, start: number, wantedMs: number): Term {
  const allowance = allowanceAt(output, usage, start)
  const ms = Math.max(wantedMs, shortestRun(output))
  return ms < allowance.ms ? { ms, code: 'TIME_UP' } : allowance
}

function allowanceAt(output: OutputConfig, usage: Usage, start: number): Term {
  if (output.safe) return { ms: output.maxOff ?? Infinity, code: 'MAX_OFF' }
  const { maxOn = Infinity, maxOnPerDay } = output
  const daily = maxOnPerDay === undefined ? Infinity : dailyAllowance(maxOnPerDay, usage.runs, start)
  return daily < maxOn ? { ms: Math.floor(daily), code: 'DAILY_LIMIT' } : { ms: maxOn, code: 'MAX_ON' }
}

export function afterRun(usage: Usage, [start, end]: Span, forced: boolean): Usage {
  const runs = [...usage.runs.filter(run => run[1] > end - DAY), [start, end] as const]
  runs.sort((a, b) => a[0] - b[0])
  return { runs: runs.length > MAX_RUNS_KEPT ? mergeClosest(runs) : runs, rest: { since: end, forced } }
}

/** Merges two usage records, for an output that has had two names or two pins. */
export function combined(a: Usage, b: Usage): Usage {
  let runs: Span[] = []
  for (const [start, end] of [...a.runs, ...b.runs].sort((x, y) => x[0] - y[0])) {
    const last = runs.at(-1)
    if (last && start <= last[1]) runs[runs.length - 1] = [last[0], Math.max(last[1], end)]
    else runs.push([start, end])
  }
  while (runs.length > MAX_RUNS_KEPT) runs = mergeClosest(runs)
  const rests = [a.rest ?? [], b.rest ?? []].flat()
  if (rests.length === 0) return { runs }
  return {
    runs,
    rest: { since: Math.max(...rests.map(rest => rest.since)), forced: rests.some(rest => rest.forced) },
  }
}

function restEnds(output: OutputConfig, { rest }: Usage): number {
  if (!rest) return -Infinity
  const configured = (output.safe ? output.minOn : output.minOff) ?? 0
  return rest.since + Math.max(configured, rest.forced ? FORCED_REST_MS : 0)
}

function usedSince(from: number, runs: readonly Span[]): number {
  return runs.reduce((total, [start, end]) => total + Math.max(0, end - Math.max(start, from)), 0)
}

/** While a new run lasts, yesterday's runs slide out of the window, so only the gaps between them cost. */
function dailyAllowance(limit: number, runs: readonly Span[], now: number): number {
  const windowStart = now - DAY
  let budget = limit - usedSince(windowStart, runs)
  if (budget < 0) return 0
  let reached = windowStart
  for (const [start, end] of runs) {
    const gap = Math.max(0, start - reached)
    if (gap > budget) break
    budget -= gap
    reached = Math.max(reached, end)
  }
  return reached - windowStart + budget
}

function timeUntilUsedAtMost(target: number, runs: readonly Span[], now: number): number {
  let [tooSoon, enough] = [0, DAY]
  while (enough - tooSoon > 1) {
    const middle = Math.floor((tooSoon + enough) / 2)
    if (usedSince(now + middle - DAY, runs) <= target) enough = middle
    else tooSoon = middle
  }
  return enough
}

/** Merges two runs to keep the record small. The earlier moves later, so the error is on the safe side. */
function mergeClosest(runs: readonly Span[]): Span[] {
  const gaps = runs.slice(1).map(([start], index) => start - (runs[index]?.[1] ?? -Infinity))
  const index = gaps.indexOf(Math.min(...gaps))
  const pair = runs.slice(index, index + 2)
  const end = Math.max(...pair.map(run => run[1]))
  return runs.toSpliced(index, 2, [end - usedSince(-Infinity, pair), end]).sort((a, b) => a[0] - b[0])
}
