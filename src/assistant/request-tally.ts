import type { Reply, Status } from '../base/protocol/envelope.ts'

/** The upper ends of the bands that durations are counted in: from a skill's answer to a slow model's. */
export const LATENCY_BANDS_MS = [5, 25, 100, 500, 2500, 10_000, 30_000, Infinity]

/** How a request was answered. `tool` is a direct tool call, made without a sentence. */
export type Mode = Reply['mode'] | 'tool'

export interface Counts {
  readonly statuses: Record<Status, number>
  /** How many requests fell in each of `LATENCY_BANDS_MS`. */
  readonly bands: number[]
  totalMs: number
}

/** Counts the requests answered since the start, in plain numbers to keep the cost per request low. */
export class RequestTally {
  readonly byMode: Readonly<Record<Mode, Counts>> = { skill: none(), direct: none(), tool: none() }

  add(mode: Mode, status: Status, ms: number): void {
    const counts = this.byMode[mode]
    const band = LATENCY_BANDS_MS.findIndex(most => ms <= most)
    counts.statuses[status]++
    counts.bands[band] = (counts.bands[band] ?? 0) + 1
    counts.totalMs += ms
  }
}

function none(): Counts {
  return {
    statuses: {
      ok: 0,
      accepted: 0,
      needs_approval: 0,
      ambiguous: 0,
      refused: 0,
      unhandled: 0,
      timeout: 0,
      error: 0,
    },
    bands: LATENCY_BANDS_MS.map(() => 0),
    totalMs: 0,
  }
}
