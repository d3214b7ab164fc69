import type { Reason, Refusal } from '../action.ts'
import { doubled } from '../../base/backoff.ts'
import { HOUR, MINUTE } from '../../base/duration.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Slot } from '../rules/saved.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'

const FIRST_REST_MS = 5 * MINUTE
const LONGEST_REST_MS = 12 * HOUR
/** A rule that only times a run is the owner's own `maxOn`, so the rest is as long as after a limit. */
const REST_AFTER_TIMER_MS = MINUTE

/** A stop rule whose condition holds. */
export interface Stop {
  readonly rule: string
  /** Gives the rule's condition with the present values. */
  readonly reason: () => Reason
  /** The rule's sensors have not been read yet, so it forbids a start but does not end a run. */
  readonly awaited?: boolean | undefined
  /**
   * Set if the stop itself makes the condition false: `fault` if a sensor showed that the run went wrong,
   * and `timer` if the condition reads only outputs.
   */
  readonly clears?: { readonly as: 'fault' | 'timer'; readonly forMs: number } | undefined
}

/** A wait after a stop that made its own condition false, lest rules start the same bad run at once. */
export interface Rest {
  readonly rule: string
  readonly reason: string
  /** When the rest ends, in steady time. */
  readonly until: number
  /** How many runs in a row went wrong. */
  readonly faults: number
  /** A run longer than this has got past the point where the rule would have stopped it. */
  readonly forMs: number
}

/** The stop rules that last for one output, and the rest that follows some of them. */
export class Stops {
  readonly #lasting = new Map<string, Stop>()
  readonly #rest: Slot<Rest>
  readonly #timeline: Timeline
  #since = 0

  constructor(rest: Slot<Rest>, timeline: Timeline) {
    this.#rest = rest
    this.#timeline = timeline
  }

  /** The latest rest. It is kept after its time is over, until a run has gone well. */
  get rest(): Rest | undefined {
    return this.#rest.get()
  }

  get restLeftMs(): number {
    return Math.max(0, (this.rest?.until ?? -Infinity) - this.#timeline.steady())
  }

  /** Since when, in steady time, some stop rule has lasted without a break. */
  get since(): number {
    return this.#since
  }

  add(stop: Stop): void {
    if (this.#lasting.size === 0) this.#since = this.#timeline.steady()
    this.#lasting.set(stop.rule, stop)
  }

  lift(rule: string): boolean {
    return this.#lasting.delete(rule)
  }

  /** The stop that ends a run, if there is one. */
  ending(overruled: readonly string[]): Stop | undefined {
    return [...this.#lasting.values()].find(stop => !stop.awaited && !overruled.includes(stop.rule))
  }

  refusal(overruled: readonly string[] = []): Refusal | undefined {
    const stop =
      this.ending(overruled) ?? [...this.#lasting.values()].find(({ rule }) => !overruled.includes(rule))
    if (!stop) return undefined
    return {
      code: 'BLOCKED',
      blockedBy: ruleKey(stop.rule),
      condition: stop.reason().reason,
      unknown: stop.awaited,
    }
  }

  /** Begins a rest after a stop rule has ended a run. `held` says that a rule would restart it at once. */
  restAfter({ rule, clears }: Stop, reason: string, held: boolean): void {
    if (!clears || (clears.as === 'timer' && !held)) return
    const faults = clears.as === 'fault' ? (this.rest?.faults ?? 0) + 1 : 0
    const ms = faults > 0 ? doubled(faults - 1, FIRST_REST_MS, LONGEST_REST_MS) : REST_AFTER_TIMER_MS
    this.#rest.set({ rule, reason, until: this.#timeline.steady() + ms, faults, forMs: clears.forMs })
  }

  forgetRest(): void {
    this.#rest.clear()
  }
}
