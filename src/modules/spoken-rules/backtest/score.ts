import type { Action } from '../../../control/action.ts'
import type { RunTotals } from '../../../base/protocol/devices.ts'
import { type Backtest, type Limit, LIMITS, type BacktestRun } from '../backtest.ts'
import type { NamedRule } from '../vetting.ts'
import type { Notice } from '../../../base/notices.ts'
import { ruleIn, ruleKey } from '../../../base/protocol/rule-keys.ts'
import { switchingsOf } from '../../../control/rules/rule-config.ts'
import type { Switching } from '../../../control/steps/kind.ts'
import type { AddedSteps } from '../../../control/steps/kinds.ts'

const MAX_RUNS_KEPT = 500

type Totals = Pick<Backtest, 'runCount' | 'totalMs' | 'totals' | 'runs' | 'stops' | 'alerts' | 'limits'>

/** Adds up what one simulation did, and the part that the candidate had in it. */
export class Score {
  /** The number of actions by all rules. The simulation's memory grows with it. */
  actions = 0
  /** Whether the rules triggered each other in a loop. */
  looped = false
  readonly #candidate: string
  readonly #switchings: readonly Switching[]
  readonly #awayMs = new Map<string, number>()
  /** The outputs that are on a run which the candidate began. */
  readonly #running = new Set<string>()
  readonly #runs: BacktestRun[] = []
  readonly #byOutput = new Map<string, RunTotals>()
  readonly #limits: Partial<Record<Limit, number>> = {}
  readonly #counts = { runCount: 0, totalMs: 0, stops: 0, alerts: 0 }

  constructor({ id, rule }: NamedRule, profile: AddedSteps) {
    this.#candidate = ruleKey(id)
    this.#switchings = switchingsOf(rule, profile)
  }

  get totals(): Totals {
    return {
      ...this.#counts,
      totals: Object.fromEntries(this.#byOutput),
      runs: this.#runs,
      limits: this.#limits,
    }
  }

  awayMs(output: string): number {
    return this.#awayMs.get(output) ?? 0
  }

  action(action: Action): void {
    const { output, outcome, changed, ranMs, by, code } = action
    const own = by === this.#candidate
    this.actions++
    if (ranMs !== undefined) this.#ended(action, ranMs, own)
    else if (own && changed) this.#running.add(output)
    else if (own && outcome === 'refused') this.#count(code)
  }

  notice({ key }: Notice): void {
    if (key === this.#candidate) this.#counts.alerts++
    else if (key === ruleKey(ruleIn(key) ?? '', 'loop')) this.looped = true
  }

  #ended({ output, at, code }: Action, ranMs: number, own: boolean): void {
    this.#awayMs.set(output, this.awayMs(output) + ranMs)
    if (!this.#running.delete(output)) {
      if (own) this.#counts.stops++
      return
    }
    // A limit does not count if it ends a run just as the run's own time is up.
    const asked = this.#switchings.find(it => it.output === output)
    const cutBy = ranMs < (asked?.forMs ?? Infinity) ? this.#count(code) : undefined
    this.#counts.runCount++
    this.#counts.totalMs += ranMs
    const { runs = 0, ms = 0 } = this.#byOutput.get(output) ?? {}
    this.#byOutput.set(output, { runs: runs + 1, ms: ms + ranMs, interrupted: 0 })
    if (this.#runs.push({ output, from: at - ranMs, to: at, cutBy }) > MAX_RUNS_KEPT) this.#runs.shift()
  }

  #count(code: Action['code']): Limit | undefined {
    const limit = LIMITS.find(known => known === code)
    if (limit) this.#limits[limit] = (this.#limits[limit] ?? 0) + 1
    return limit
  }
}
