/** Statements for one transaction. It may run again after a rollback, so it changes nothing but the database. */
export type Change<Result = unknown> = () => Result

export interface Waiting {
  readonly change: Change
  /** `deferred` is given up first when memory runs out, and only `kept` is written on a full disk. */
  readonly strength: 'kept' | 'ordered' | 'deferred'
  readonly onLost?: (() => void) | undefined
}

/** A change holds up to 16 samples, so this is some 20 MB of memory at most. */
export const BACKLOG_LIMIT = 10_000
const DROP_AT_ONCE = BACKLOG_LIMIT / 20

/** The changes not yet in the database, oldest first. Past the limit, the oldest are dropped and counted. */
export class Backlog {
  #waiting: Waiting[] = []
  lost = 0

  get length(): number {
    return this.#waiting.length
  }

  add(entry: Waiting): void {
    if (this.#waiting.push(entry) <= BACKLOG_LIMIT) return
    const expendable = this.#waiting.filter(waiting => waiting.strength === 'deferred')
    this.drop((expendable.length >= DROP_AT_ONCE ? expendable : this.#waiting).slice(0, DROP_AT_ONCE))
  }

  oldest(count: number): readonly Waiting[] {
    return this.#waiting.slice(0, count)
  }

  oldestKept(count: number): readonly Waiting[] {
    return this.#waiting.filter(waiting => waiting.strength === 'kept').slice(0, count)
  }

  remove(entries: readonly Waiting[]): void {
    const removed = new Set(entries)
    this.#waiting = this.#waiting.filter(waiting => !removed.has(waiting))
  }

  drop(entries: readonly Waiting[]): void {
    this.remove(entries)
    this.lost += entries.length
    for (const entry of entries) entry.onLost?.()
  }
}
