/** What a simulation found. `simulate --json` prints it as it is. */
import type { Severity } from '../../base/notices.ts'

export type Happening =
  | {
      readonly kind: 'switch' | 'refusal'
      readonly output: string
      readonly on: boolean
      readonly level?: number | undefined
      /** `rule:ID`, `guard` or `power-cut`. */
      readonly by: string
      readonly reason: string
      readonly code?: string | undefined
      /** For a refusal: the output, stop rule or condition that stood in the way, in words. */
      readonly obstacle?: string | undefined
    }
  | {
      readonly kind: 'alert'
      readonly event: 'raised' | 'repeated' | 'resolved' | 'withdrawn'
      readonly key: string
      readonly severity: Severity
      readonly message: string
    }
  | { readonly kind: 'fault' | 'recording'; readonly message: string }

/** `at` is by the agent's clock, which can jump. `elapsedMs` only goes forward. */
export type Entry = { readonly at: string; readonly elapsedMs: number } & Happening

/** A run is a stay away from the safe state: on for a pump, off for a fridge. */
export interface OutputTotals {
  readonly safe: 'on' | 'off'
  runs: number
  totalMs: number
  longestMs: number
  refused: number
}

export interface RuleTotals {
  /** The number of runs that the rule began. */
  runs: number
  refused: number
  alerts: number
}

export interface ChannelTotals {
  readonly unit: string
  /** The column of the recording that it came from, or null if it was simulated. */
  readonly column: string | null
  min: number | null
  max: number | null
  /** The time with no good reading, not counting power cuts. */
  missingMs: number
}

export interface Outcome {
  readonly simulated: true
  readonly name: string
  readonly timezone: string
  readonly from: string
  readonly durationMs: number
  readonly recording: { readonly file: string; readonly notes: readonly string[] } | null
  readonly timeline: readonly Entry[]
  readonly outputs: Readonly<Record<string, OutputTotals>>
  readonly rules: Readonly<Record<string, RuleTotals>>
  readonly channels: Readonly<Record<string, ChannelTotals>>
}
