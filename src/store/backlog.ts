/** Statements for one transaction. It may run again after a rollback, so it changes nothing but the database. */
export type Change<Result = unknown> = () => Result

export interface Waiting {
  readonly change: Change
  /** Given up only after every sample and read has been. */
  readonly precious: boolean
  readonly onLost?: (() => void) | undefined
}

/** A change holds up to 16 samples, so this is some 20 MB of memory at most. */
export const BACKLOG_LIMIT = 10_000
const DROP_AT_ONCE = BACKLOG_LIMIT / 20

/** Changes that are not in the database yet, oldest first. Past the limit, the oldest go and are counted. */
export class Backlog {
  #waiting: Waiting[] = []
  lost = 0

  get length(): number {
    return this.#waiting.length
  }

  add(entry: Waiting): void {
    if (this.#waiting.push(entry) <= BACKLOG_LIMIT) return
    const expendable = this.#waiting.filter(waiting => !waiting.precious)
    this.drop((expendable.length >= DROP_AT_ONCE ? expendable : this.#waiting).slice(0, DROP_AT_ONCE))
  }

  oldest(count: number): readonly Waiting[] {
    return this.#waiting.slice(0, count)
  }

  removeOldest(count: number): void {
    this.#waiting.splice(0, count)
  }

  drop(entries: readonly Waiting[]): void {
    const dropped = new Set(entries)
    this.#waiting = this.#waiting.filter(waiting => !dropped.has(waiting))
    this.lost += dropped.size
    for (const entry of dropped) entry.onLost?.()
  }
}
