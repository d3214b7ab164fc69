import type { Caller } from './caller.ts'
import { MINUTE } from '../base/duration.ts'
import { HerculesError } from '../base/errors.ts'
import type { Uses } from '../base/services.ts'
import type { Timeline } from '../base/store/timeline.ts'
import type { AccessRules } from './access-rules.ts'
import { TokenCharges } from './token-charges.ts'
import { TooMany } from './too-many.ts'
import { texts } from './texts.ts'

const EVERYONE = '*'

/** Counts the requests and model tokens of every caller but the owner, each alone and all together. */
export class Quotas {
  readonly #timeline: Timeline
  readonly #access: AccessRules
  readonly #buckets = new Map<string, { used: number; at: number }>()
  readonly #tokens: TokenCharges

  constructor({ store, timeline, access }: Uses<'store' | 'timeline'> & { access: AccessRules }) {
    this.#timeline = timeline
    this.#access = access
    this.#tokens = new TokenCharges('caller_tokens', { store, timeline })
  }

  /** Counts one request, or throws TOO_MANY. A refused one uses nothing of the others' share. */
  admit(caller: Caller): void {
    if (caller.can('skip_limits')) return
    const own = this.#access.limitsOf(caller.id).requestsPerMinute
    const total = this.#access.totalLimits.requestsPerMinute
    const [mine, everyones] = [this.#bucket(caller.id, own), this.#bucket(EVERYONE, total)]
    if (mine.used + 1 > own) throw new TooMany(caller.id, texts.overQuota({ who: caller.id, most: own }))
    if (everyones.used + 1 > total) throw new TooMany(caller.id, texts.overQuota({ who: '', most: total }))
    mine.used++
    everyones.used++
  }

  /** Whether the caller's model budget, and that of all callers together, has anything left. */
  hasTokens(caller: Caller): boolean {
    if (caller.can('skip_limits')) return true
    return (
      this.#tokens.spent(caller.id) < this.#access.limitsOf(caller.id).tokensPerDay &&
      this.#tokens.spent() < this.#access.totalLimits.tokensPerDay
    )
  }

  /** For tokens that a peer's model used on the caller's behalf. */
  spend(caller: Caller, tokens: number): void {
    if (!caller.can('skip_limits')) this.#tokens.charge(tokens, caller.id)
  }

  /** Charges an estimate, or throws BUDGET_SPENT. The function returned replaces it with what was used. */
  reserveTokens(caller: Caller, estimate: number): (tokens: number) => void {
    if (caller.can('skip_limits')) return () => {}
    if (!this.hasTokens(caller)) {
      throw new HerculesError(
        'BUDGET_SPENT',
        `The model budget for ${caller.id} is spent. Raise tokensPerDay under access.`,
      )
    }
    return this.#tokens.charge(estimate, caller.id)
  }

  /** A bucket that drains at the allowed rate. */
  #bucket(key: string, perMinute: number): { used: number } {
    const at = this.#timeline.steady()
    const before = this.#buckets.get(key) ?? { used: 0, at }
    const bucket = { used: Math.max(0, before.used - ((at - before.at) * perMinute) / MINUTE), at }
    this.#buckets.set(key, bucket)
    return bucket
  }
}
