/** Doubles with each earlier retry, and is drawn from its upper half, so that a fleet does not come back all at once. */
export function retryWait(retries: number, firstMs: number, longestMs = Infinity): number {
  const ceiling = Math.min(firstMs * 2 ** retries, longestMs)
  return Math.round((ceiling * (1 + Math.random())) / 2)
}

/** `retryWait` for those who keep no count of their own. */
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
