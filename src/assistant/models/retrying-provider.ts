import { retryWait } from '../../base/backoff.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { throwIfCancelled } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import { Breaker } from './breaker.ts'
import type { Budget } from './budget.ts'
import type { ProviderConfig } from './config.ts'
import type { Prompt } from './dialects/dialect.ts'
import { Fault, type FaultKind } from './fault.ts'
import type { Completion } from './model.ts'
import { Provider } from './provider.ts'
import { estimateTokens } from './reply.ts'
import { texts } from './texts.ts'

const ATTEMPTS: Readonly<Partial<Record<FaultKind, number>>> = { passing: 3, garbled: 2 }
const BACK_OFF_MS = 500
const DENIED_REST_MS = 30 * MINUTE
/** A provider that was given less than this is not blamed for a timeout: the caller was in a hurry. */
const FAIR_TIME_MS = 5 * SECOND

type Options = Uses<'clock' | 'notices' | 'log'> & { readonly budget: Budget }

/** A provider's share of one request. */
interface TimeShare {
  /** The monotonic time at which the share ends. */
  readonly until: number
  readonly hasFallback: boolean
}

/** What one provider has been asked since the chain was made. */
export interface Usage {
  readonly model: string
  /** This is false from the failure that opens the provider's breaker until it answers again. */
  readonly working: boolean
  readonly answers: number
  readonly failures: number
  readonly tokens: number
}

/** Asks one provider, with retries. If it keeps failing, requests to it pause and the owner is told. */
export class RetryingProvider {
  readonly #provider: Provider
  readonly #breaker: Breaker
  readonly #notice: string
  readonly #options: Options
  readonly #sleepers = new Set<() => void>()
  readonly #counts = { answers: 0, failures: 0, tokens: 0 }
  #lastFault: Fault | undefined
  #closed = false

  constructor(config: ProviderConfig, position: number, options: Options) {
    this.#provider = new Provider(config, options.clock)
    this.#breaker = new Breaker(options.clock)
    this.#notice = `llm:${position}:${config.provider}`
    this.#options = options
  }

  get name(): string {
    return this.#provider.name
  }

  get ready(): boolean {
    return !this.#closed && this.#breaker.ready
  }

  get usage(): Usage {
    return { model: this.name, working: !this.#breaker.open, ...this.#counts }
  }

  /** Returns the answer or the fault. It throws only for a spent budget or a cancellation. */
  async take(prompt: Prompt, share: TimeShare): Promise<Completion | Fault> {
    const { clock, log } = this.#options
    const left = (): number => share.until - clock.monotonic()
    for (let attempts = 1; this.ready && left() > 0; attempts++) {
      throwIfCancelled(prompt.cancelled)
      const allowed = Math.min(left(), this.#provider.timeout)
      const outcome = await this.#breaker.pass(() => this.#attempt(prompt, allowed))
      if (this.#closed) break
      throwIfCancelled(prompt.cancelled)
      if (!(outcome instanceof Fault)) {
        this.#noteWorking()
        return outcome
      }
      const { kind, message: error } = outcome
      log.warn('A model request failed', { model: this.name, kind, error, traceId: prompt.traceId })
      this.#noteFault(outcome, allowed, share)
      const wait = pauseAfter(outcome, attempts)
      // A retry is made only if half of the remaining time would be left for its answer.
      if (wait === undefined || this.#breaker.open || wait > left() / 2) return outcome
      if (wait > 0) await this.#sleep(wait)
    }
    return this.#lastFault ?? new Fault('timeout', texts.noTime)
  }

  close(): void {
    this.#closed = true
    this.#provider.abort()
    for (const wake of this.#sleepers) wake()
  }

  async #attempt(prompt: Prompt, allowed: number): Promise<Completion | Fault> {
    const estimate = estimateTokens({ messages: prompt.messages, tools: prompt.tools })
    const settle = this.#options.budget.reserve(estimate)
    const charge = (outcome: 'answers' | 'failures', tokens: number): void => {
      settle(tokens)
      this.#counts[outcome]++
      this.#counts.tokens += tokens
    }
    try {
      const completion = await this.#provider.complete(prompt, allowed)
      charge('answers', completion.tokens)
      return completion
    } catch (error) {
      if (!(error instanceof Fault)) throw error
      charge('failures', error.details.tokens ?? estimate)
      return error
    }
  }

  #noteWorking(): void {
    if (this.#breaker.open) this.#options.log.info('A model answers again', { model: this.name })
    this.#lastFault = undefined
    this.#breaker.succeed()
    this.#options.notices.resolve(this.#notice)
  }

  #noteFault(fault: Fault, allowed: number, { hasFallback }: TimeShare): void {
    const { kind, text: cause, details } = fault
    if (kind === 'garbled' || kind === 'unanswerable') return this.#noteWorking()
    if (kind === 'timeout' && allowed < Math.min(FAIR_TIME_MS, this.#provider.timeout)) return
    this.#lastFault = fault
    // If there is a fallback, one timeout trips the breaker, or each step of a tool loop would wait again.
    if (isLasting(fault) || (kind === 'timeout' && hasFallback)) this.#breaker.trip()
    else this.#breaker.fail()
    this.#breaker.rest(kind === 'denied' ? DENIED_REST_MS : (details.retryAfterMs ?? 0))
    if (!this.#breaker.open) return
    const message = texts.notAnswering({ name: this.name, cause })
    this.#options.notices.raise({ key: this.#notice, severity: 'warning', message })
  }

  #sleep(ms: number): Promise<void> {
    return new Promise(resolve => {
      const wake = (): void => {
        cancel()
        this.#sleepers.delete(wake)
        resolve()
      }
      const cancel = this.#options.clock.after(ms, wake)
      this.#sleepers.add(wake)
    })
  }
}

function isLasting({ kind, details: { retryAfterMs = 0 } }: Fault): boolean {
  return kind === 'denied' || kind === 'misconfigured' || retryAfterMs > MINUTE
}

/** How long to wait before trying again, if at all. */
function pauseAfter({ kind, details }: Fault, attempts: number): number | undefined {
  if (attempts >= (ATTEMPTS[kind] ?? 1)) return undefined
  if (kind === 'garbled') return 0
  return (details.retryAfterMs ?? 0) + retryWait(attempts - 1, BACK_OFF_MS)
}
