/** A wait that doubles with each earlier retry. */
export function doubled(retries: number, firstMs: number, longestMs = Infinity): number {
  return Math.min(firstMs * 2 ** retries, longestMs)
}

/** The wait is drawn from the upper half of the doubled one, so that a fleet does not come back all at once. */
export function retryWait(retries: number, firstMs: number, longestMs = Infinity): number {
  return Math.round((doubled(retries, firstMs, longestMs) * (1 + Math.random())) / 2)
}

/** Counts the retries for code that keeps no count of its own. */
export class Backoff {
  readonly #firstMs: number
  readonly #longestMs: number
  #retries = 0

  constructor(firstMs: number, longestMs: number) {
    this.#firstMs = firstMs
    this.#longestMs = longestMs
  }

  next(): number {
    return retryWait(this.#retries++, this.#firstMs, this.#longestMs)
  }

  reset(): void {
    this.#retries = 0
  }
}
