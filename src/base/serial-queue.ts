/** Runs work one piece at a time, in the order given. A piece that fails does not hold up the next. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve()

  run<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    const done = this.#last.then(work)
    this.#last = done.catch(() => {})
    return done
  }

  /** Resolves when all that was given so far has ended, well or badly. */
  finished(): Promise<unknown> {
    return this.#last
  }
}
