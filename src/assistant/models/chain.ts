import type { Clock } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import { Budget, type BudgetOptions } from './budget.ts'
import type { ProviderConfig } from './config.ts'
import { Fault } from './fault.ts'
import { Link, type Usage } from './link.ts'
import type { Completion, CompletionRequest, Model } from './model.ts'

export interface ModelOptions extends BudgetOptions {
  readonly providers: readonly ProviderConfig[]
  readonly log: Log
}

export interface ModelService extends Model {
  /** Tokens used in the last 24 hours. */
  spentToday(): number
  /** In the order that the providers are tried. */
  usage(): Usage[]
  /** Ends the calls in flight, and refuses new ones. */
  close(): void
}

/** The providers as one model. Nothing is loaded or sent until it is asked something. */
export function createModel(options: ModelOptions): ModelService | undefined {
  return options.providers.length > 0 ? new Chain(options) : undefined
}

class Chain implements ModelService {
  readonly #clock: Clock
  readonly #budget: Budget
  readonly #links: readonly Link[]
  #closed = false

  constructor(options: ModelOptions) {
    const budget = new Budget(options)
    this.#clock = options.clock
    this.#budget = budget
    this.#links = options.providers.map(
      (config, index) => new Link(config, index + 1, { ...options, budget }),
    )
  }

  get names(): readonly string[] {
    return this.#links.map(link => link.name)
  }

  async complete(request: CompletionRequest): Promise<Completion> {
    const reasons: string[] = []
    let allTooSlow = true
    for (const [index, link] of this.#links.entries()) {
      // The time left is shared evenly, so a provider that hangs cannot use up the turn of the next.
      const fallbacks = this.#links.slice(index + 1).filter(later => later.ready).length
      const now = this.#clock.monotonic()
      const until = now + (request.deadline - now) / (1 + fallbacks)
      const asked = link.ready
      const outcome = await link.take(request, { until, hasFallback: fallbacks > 0 })
      if (!(outcome instanceof Fault)) return outcome
      reasons.push(`${link.name}: ${outcome.message}`)
      allTooSlow &&= asked && outcome.kind === 'timeout'
    }
    if (this.#closed) throw new HerculesError('MODEL_UNAVAILABLE', 'The agent is stopping. Ask again later.')
    // Within a millisecond, since the shares are fractions.
    throw allTooSlow || request.deadline - this.#clock.monotonic() < 1
      ? new HerculesError('TIMEOUT', `No model answered in time. ${reasons.join(' ')}`)
      : new HerculesError('MODEL_UNAVAILABLE', `No model could answer. ${reasons.join(' ')}`)
  }

  spentToday(): number {
    return this.#budget.spent()
  }

  usage(): Usage[] {
    return this.#links.map(link => link.usage)
  }

  close(): void {
    this.#closed = true
    this.#budget.close()
    for (const link of this.#links) link.close()
  }
}
