import { doubled } from '../../base/backoff.ts'
import type { Clock } from '../../base/clock.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'

const FAILURES_TO_OPEN = 3
const FIRST_REST_MS = 30 * SECOND
const LONGEST_REST_MS = 10 * MINUTE

/** Keeps requests away from a provider that is failing, then lets one through to see if it is back. */
export class Breaker {
  readonly #clock: Clock
  #failures = 0
  #openings = 0
  #restUntil = -Infinity
  #probing = false

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** The breaker stays open from the moment it trips until the next success. */
  get open(): boolean {
    return this.#openings > 0
  }

  get ready(): boolean {
    return !this.#probing && !this.#resting
  }

  /** Runs one attempt. While the breaker is open, only one attempt may be under way. */
  async pass<T>(attempt: () => Promise<T>): Promise<T> {
    if (!this.open) return attempt()
    this.#probing = true
    try {
      return await attempt()
    } finally {
      this.#probing = false
    }
  }

  succeed(): void {
    if (this.open) this.#restUntil = -Infinity
    this.#failures = 0
    this.#openings = 0
  }

  fail(): void {
    this.#failures += 1
    if (this.open || this.#failures >= FAILURES_TO_OPEN) this.trip()
  }

  /** Opens the breaker for twice as long as last time. Concurrent failures count as one. */
  trip(): void {
    if (this.open && this.#resting) return
    this.rest(doubled(this.#openings, FIRST_REST_MS, LONGEST_REST_MS))
    this.#openings += 1
  }

  rest(ms: number): void {
    this.#restUntil = Math.max(this.#restUntil, this.#clock.monotonic() + ms)
  }

  get #resting(): boolean {
    return this.#clock.monotonic() < this.#restUntil
  }
}
