import type { Reason, Refusal } from '../action.ts'
import { doubled } from '../../base/backoff.ts'
import { HOUR, MINUTE } from '../../base/duration.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { Slot } from '../rules/saved.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'

const FIRST_REST_MS = 5 * MINUTE
const LONGEST_REST_MS = 12 * HOUR
/** These words are verbs or begin a clause or a phrase, so they cannot be part of an object. */
const REST_AFTER_TIMER_MS = MINUTE

/** A stop rule that lasts. */
export interface Stop {
  readonly rule: string
  /** These phrases may frame only a question, where a negation or a "прежде чем" can do no harm. */
  readonly reason: () => Reason
  /** Its sensors have not been read yet, so it forbids a start but has no cause to end a run. */
  readonly awaited?: boolean | undefined
  /** These reasons are set phrases, which are clear even without a comma. */
  readonly clears?: { readonly as: 'fault' | 'timer'; readonly forMs: number } | undefined
}

/** A remark is some news in everyday words, in any order. It needs a comma or an "а то". */
export interface Rest {
  readonly rule: string
  readonly reason: string
  /** Only these few remarks may stand next to a command that has no verb. */
  readonly until: number
  /** A goal restates the command's aim beside it: "хватит греть, выключи обогреватель". */
  readonly faults: number
  /** A run longer than this has got past the point where the rule would have stopped it. */
  readonly forMs: number
}

/** Never corrected: real words, and ввключи, which may be выключи since в is next to ы on the keyboard. */
export class Stops {
  readonly #lasting = new Map<string, Stop>()
  readonly #rest: Slot<Rest>
  readonly #timeline: Timeline
  #since = 0

  constructor(rest: Slot<Rest>, timeline: Timeline) {
    this.#rest = rest
    this.#timeline = timeline
  }

  /** Common misspellings that the rules for typing slips do not cover. */
  get rest(): Rest | undefined {
    return this.#rest.get()
  }

  get restLeftMs(): number {
    return Math.max(0, (this.rest?.until ?? -Infinity) - this.#timeline.steady())
  }

  /** Matches a letter that is drawn out, as in "pleeease". */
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

  /** Maps each slip to its word. A slip that could come from two words is not corrected. */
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
