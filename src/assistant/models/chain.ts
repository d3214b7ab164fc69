import type { Clock } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import { Budget, type BudgetOptions } from './budget.ts'
import type { ProviderConfig } from './config.ts'
import { Fault } from './fault.ts'
import { RetryingProvider, type Usage } from './retrying-provider.ts'
import type { Completion, CompletionRequest, Model } from './model.ts'

type ModelOptions = BudgetOptions & Uses<'log'> & { readonly providers: readonly ProviderConfig[] }

/** Joins the providers into one model. Nothing is loaded or sent until the first request. */
export function createModel(options: ModelOptions): ModelService | undefined {
  return options.providers.length > 0 ? new ModelService(options) : undefined
}

export class ModelService implements Model {
  readonly #clock: Clock
  readonly #budget: Budget
  readonly #providers: readonly RetryingProvider[]
  #closed = false

  constructor(options: ModelOptions) {
    const budget = new Budget(options)
    this.#clock = options.clock
    this.#budget = budget
    this.#providers = options.providers.map(
      (config, index) => new RetryingProvider(config, index + 1, { ...options, budget }),
    )
  }

  get names(): readonly string[] {
    return this.#providers.map(provider => provider.name)
  }

  async complete(request: CompletionRequest): Promise<Completion> {
    const reasons: string[] = []
    let allTooSlow = true
    for (const [index, provider] of this.#providers.entries()) {
      // The time left is shared evenly, so a provider that hangs cannot use up the time of the next.
      const fallbacks = this.#providers.slice(index + 1).filter(later => later.ready).length
      const now = this.#clock.monotonic()
      const until = now + (request.deadline - now) / (1 + fallbacks)
      const asked = provider.ready
      const outcome = await provider.take(request, { until, hasFallback: fallbacks > 0 })
      if (!(outcome instanceof Fault)) return outcome
      reasons.push(`${provider.name}: ${outcome.message}`)
      allTooSlow &&= asked && outcome.kind === 'timeout'
    }
    if (this.#closed) throw new HerculesError('MODEL_UNAVAILABLE', 'The agent is stopping. Ask again later.')
    // Less than a millisecond left counts as a timeout, because the providers' time shares are fractional.
    throw allTooSlow || request.deadline - this.#clock.monotonic() < 1
      ? new HerculesError('TIMEOUT', `No model answered in time. ${reasons.join(' ')}`)
      : new HerculesError('MODEL_UNAVAILABLE', `No model could answer. ${reasons.join(' ')}`)
  }

  /** Gives the tokens used in the last 24 hours. */
  spentToday(): number {
    return this.#budget.spent()
  }

  usage(): Usage[] {
    return this.#providers.map(provider => provider.usage)
  }

  /** Ends the calls in flight, and refuses new ones. */
  close(): void {
    this.#closed = true
    this.#budget.close()
    for (const provider of this.#providers) provider.close()
  }
}
