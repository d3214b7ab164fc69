import type { RefusalCode, StopCode } from '../../control/action.ts'
import type { RunTotals } from '../../base/protocol/devices.ts'

/** The limits that a backtest counts: each kept the rule from a run, or cut one short. */
export const LIMITS = [
  'DAILY_LIMIT',
  'MAX_ON',
  'MAX_OFF',
  'MIN_OFF',
  'MIN_ON',
  'INTERLOCKED',
  'BLOCKED',
] as const satisfies readonly (RefusalCode | StopCode)[]
export type Limit = (typeof LIMITS)[number]

/** A period in which an output was out of its safe state because of the rule. */
export interface BacktestRun {
  readonly output: string
  readonly from: number
  readonly to: number
  readonly cutBy?: Limit | undefined
}

/** An output's time away from its safe state under all the rules, with the new one and without. */
export interface Usage {
  readonly output: string
  readonly withMs: number
  readonly withoutMs: number
}

/** What a rule would have done on the recorded readings. Times are ms since 1970. */
export interface Backtest {
  /** This equals `to` if there was no history to try the rule on. */
  readonly from: number
  readonly to: number
  /** This is false if the replay hit its limit on time or actions before it reached the present. */
  readonly complete: boolean
  /** The share of the period with a usable reading, for its worst channel. Null if the rule reads none. */
  readonly coverage: number | null
  /** How long the rule's averages and anomaly detectors, which start empty, had no value. */
  readonly warmUpMs: number
  readonly runCount: number
  readonly totalMs: number
  /** The totals for each output. A backtest that 0.1.0 stored has none. */
  readonly totals?: Readonly<Record<string, RunTotals>>
  /** The latest runs, oldest first. There can be fewer than `runCount`. */
  readonly runs: readonly BacktestRun[]
  /** How many runs, whoever began them, the rule ended with a step such as `turnOff`. */
  readonly stops: number
  readonly alerts: number
  readonly limits: Readonly<Partial<Record<Limit, number>>>
  /** The outputs that the rule shares with other rules, and those whose use it changes through them. */
  readonly usage: readonly Usage[]
}
