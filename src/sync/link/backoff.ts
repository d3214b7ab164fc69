const FIRST_WAIT_MS = 1000
const LONGEST_WAIT_MS = 30_000

/** Waits that double, each drawn from its upper half, so that a fleet does not come back all at once. */
export class Backoff {
  #ceiling = FIRST_WAIT_MS

  next(): number {
    const wait = (this.#ceiling * (1 + Math.random())) / 2
    this.#ceiling = Math.min(2 * this.#ceiling, LONGEST_WAIT_MS)
    return Math.round(wait)
  }

  reset(): void {
    this.#ceiling = FIRST_WAIT_MS
  }
}
