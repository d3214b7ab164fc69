import type { Caller } from './caller.ts'
import { DAY, MINUTE } from '../base/duration.ts'
import { HerculesError } from '../base/errors.ts'
import type { Store } from '../base/store/store.ts'
import type { Timeline } from '../base/store/timeline.ts'
import type { AccessRules } from './access-rules.ts'
import { TooMany } from './too-many.ts'

const EVERYONE = '*'

interface Charge {
  readonly caller: string
  readonly steady: number
  readonly tokens: number
}

/** Counts the requests and model tokens of every caller but the owner, each alone and all together. */
export class Meter {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #access: AccessRules
  readonly #buckets = new Map<string, { used: number; at: number }>()
  #charges: Charge[]

  constructor({ store, timeline, access }: { store: Store; timeline: Timeline; access: AccessRules }) {
    this.#store = store
    this.#timeline = timeline
    this.#access = access
    this.#charges = store.all(
      'SELECT caller, min(steady, ?) AS steady, tokens FROM caller_tokens',
      timeline.steady(),
    )
  }

  /** Counts one request, or throws TOO_MANY. A refused one uses nothing of the others' share. */
  admit(caller: Caller): void {
    if (caller.can('skip_limits')) return
    const [own, total] = [
      this.#access.limitsOf(caller.id).requestsPerMinute,
      this.#access.totalLimits.requestsPerMinute,
    ]
    const [mine, everyones] = [this.#bucket(caller.id, own), this.#bucket(EVERYONE, total)]
    if (mine.used + 1 > own) throw tooMany(caller, `${caller.id} may make ${own} requests a minute`)
    if (everyones.used + 1 > total)
      throw tooMany(caller, `All callers together may make ${total} requests a minute`)
    mine.used++
    everyones.used++
  }

  /** Whether the caller's model budget, and that of all callers together, has anything left. */
  hasTokens(caller: Caller): boolean {
    if (caller.can('skip_limits')) return true
    const since = this.#timeline.steady() - DAY
    this.#charges = this.#charges.filter(charge => charge.steady > since)
    const sum = (charges: readonly Charge[]): number =>
      charges.reduce((total, { tokens }) => total + tokens, 0)
    const own = this.#charges.filter(charge => charge.caller === caller.id)
    return (
      sum(own) < this.#access.limitsOf(caller.id).tokensPerDay &&
      sum(this.#charges) < this.#access.totalLimits.tokensPerDay
    )
  }

  /** For tokens that a peer's model used on the caller's behalf. */
  spend(caller: Caller, tokens: number): void {
    if (!caller.can('skip_limits'))
      this.#charge({ caller: caller.id, steady: Math.round(this.#timeline.steady()), tokens })
  }

  /**
   * Charges an estimate before a model is called, so that a burst cannot slip under the budget, or throws
   * BUDGET_SPENT. The function returned replaces the estimate with what was used.
   */
  reserveTokens(caller: Caller, estimate: number): (tokens: number) => void {
    if (caller.can('skip_limits')) return () => {}
    if (!this.hasTokens(caller)) {
      throw new HerculesError(
        'BUDGET_SPENT',
        `The model budget for ${caller.id} is spent. Raise tokensPerDay under access.`,
      )
    }
    const steady = Math.round(this.#timeline.steady())
    this.#charge({ caller: caller.id, steady, tokens: estimate })
    return tokens => this.#charge({ caller: caller.id, steady, tokens: tokens - estimate })
  }

  /** A bucket that drains at the allowed rate. */
  #bucket(key: string, perMinute: number): { used: number } {
    const at = this.#timeline.steady()
    const before = this.#buckets.get(key) ?? { used: 0, at }
    const bucket = { used: Math.max(0, before.used - ((at - before.at) * perMinute) / MINUTE), at }
    this.#buckets.set(key, bucket)
    return bucket
  }

  #charge(charge: Charge): void {
    this.#charges.push(charge)
    void this.#store.keep(() => {
      this.#store.run('DELETE FROM caller_tokens WHERE steady <= ?', charge.steady - DAY)
      this.#store.run('INSERT INTO caller_tokens VALUES (:caller, :steady, :tokens)', charge)
    })
  }
}

function tooMany({ id }: Caller, limit: string): TooMany {
  return new TooMany(id, `${limit}. Wait a little, or raise requestsPerMinute under access.`)
}
