import { setImmediate as letOthersRun } from 'node:timers/promises'
import { HerculesError, messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import { Topic } from '../topic.ts'
import type { ActiveConnection } from './attachment.ts'
import { Backlog, type Change, type Waiting } from './backlog.ts'
import { type Connection, isDamage, isDiskTrouble } from './connection.ts'
import type { DatabaseFile } from './database-file.ts'
import type { StorageHealth } from './health.ts'
import { drawOnReserve, fillReserve } from './reserve.ts'
import { diskFull, isFull } from './room.ts'
import { texts } from './texts.ts'

export const CHANGES_PER_TRANSACTION = 2000
const CHANGES_PER_RESERVE_TRANSACTION = 50

/** Someone waiting for the next round. `apply` runs their own change, if they have one. */
export interface Waiter {
  apply?(): void
  /** `kept` says that every change given to `keep` is on disk, whatever else failed. */
  settle(failure: unknown, kept: boolean): void
}

export interface WriterParts {
  readonly file: DatabaseFile | undefined
  readonly attachment: ActiveConnection
  readonly health: StorageHealth
  readonly log: Log
}

/** Writes in rounds that share one sync. On a full disk a round takes only the kept changes, into the reserve. */
export class StoreWriter {
  readonly backlog = new Backlog()
  readonly everyRound: Change[] = []
  readonly afterReopening: Change[] = []
  readonly saved: Topic<void>
  readonly #parts: WriterParts
  #waiters: Waiter[] = []
  #writing: Promise<void> | undefined
  #closed = false
  #holdingBack = false
  #reserveLow = false
  #displaced = 0

  constructor(parts: WriterParts) {
    this.#parts = parts
    this.saved = new Topic(parts.log)
  }

  /** Whether the present round, or else the last one, leaves deferred changes waiting. */
  get holdingBack(): boolean {
    return this.#holdingBack
  }

  /** Whether the reserve is so low that a log table must give up an old row for each new one. */
  get reserveLow(): boolean {
    return this.#holdingBack && this.#reserveLow
  }

  /** Counts rows as lost if the transaction commits. Call it inside a change. */
  noteDisplaced(rows: number): void {
    this.#displaced += rows
  }

  request(waiter: Waiter): void {
    this.#waiters.push(waiter)
    // The round starts a moment later, so that changes made together share a transaction.
    this.#writing ??= Promise.resolve().then(() => this.#writeRounds())
  }

  noteFailure(error: unknown): void {
    this.#parts.file?.markIncomplete()
    this.#parts.health.failed(error)
  }

  async close(): Promise<void> {
    if (this.#closed) return
    this.#closed = true
    await this.#writing
    this.#connection.close()
  }

  get #connection(): Connection {
    return this.#parts.attachment.connection
  }

  async #writeRounds(): Promise<void> {
    while (this.#waiters.length > 0) await this.#writeRound(this.#waiters.splice(0))
    this.#writing = undefined
  }

  async #writeRound(waiters: readonly Waiter[]): Promise<void> {
    const { attachment, file, health } = this.#parts
    let failure = await this.#attempt(() => this.#writeAll(waiters))
    if (isDamage(failure)) failure = await this.#attempt(() => this.#writeAll(waiters))
    const full = isFull(failure) && !attachment.detached
    let trouble = full ? await this.#attempt(() => this.#writeKept()) : failure
    if (trouble) this.#report(trouble)
    else {
      file?.acknowledge(this.#connection.round)
      if (full) health.full()
      this.saved.publish()
    }
    for (const waiter of waiters) waiter.settle(failure, !trouble)
    if (trouble) return
    // A disk that takes the log but not its checkpoint has not recovered.
    trouble = await this.#attempt(() => this.#connection.checkpoint())
    if (trouble) this.#report(trouble)
    else if (!full) health.succeeded(this.backlog.lost)
  }

  async #attempt(step: () => Promise<void>): Promise<unknown> {
    if (this.#closed) return new HerculesError('STOPPING', texts.stopping)
    try {
      await step()
      return undefined
    } catch (error) {
      if (isDamage(error)) this.#parts.attachment.noteDamage()
      return error
    }
  }

  /** Damage to the open file is not reported here, but when the next round replaces the file. */
  #report(trouble: unknown): void {
    if (!this.#closed && (!isDamage(trouble) || this.#parts.attachment.detached)) this.noteFailure(trouble)
  }

  async #writeAll(waiters: readonly Waiter[]): Promise<void> {
    const { attachment, file } = this.#parts
    if (await attachment.attach()) {
      for (const change of this.afterReopening) this.backlog.add({ change, strength: 'kept' })
    }
    if (file?.isFull(this.#holdingBack)) throw diskFull()
    await this.#connection.ready()
    this.#holdingBack = false
    const oldest = (): readonly Waiting[] => this.backlog.oldest(CHANGES_PER_TRANSACTION)
    while (this.backlog.length > CHANGES_PER_TRANSACTION) {
      this.#transact(oldest(), [])
      await letOthersRun()
    }
    this.#transact(oldest(), waiters)
    await this.#connection.sync()
  }

  async #writeKept(): Promise<void> {
    this.#holdingBack = true
    await this.#connection.ready()
    for (;;) {
      try {
        this.#transact(this.backlog.oldestKept(CHANGES_PER_RESERVE_TRANSACTION), [])
      } catch (error) {
        // The log cannot grow either, so it starts again from its beginning.
        if (!isFull(error) || !(await this.#connection.rewindLog())) throw error
        continue
      }
      if (this.backlog.oldestKept(1).length === 0) break
      await letOthersRun()
    }
    await this.#connection.sync()
  }

  /** Writes some of the backlog, and then the waiters' own changes, in one transaction. */
  #transact(batch: readonly Waiting[], waiters: readonly Waiter[]): void {
    const connection = this.#connection
    let running: Waiting | undefined
    this.#displaced = 0
    try {
      connection.write(() => {
        if (this.#holdingBack) this.#reserveLow = drawOnReserve(connection)
        else if (this.#parts.file) fillReserve(connection)
        for (running of batch) running.change()
        running = undefined
        for (const waiter of waiters) waiter.apply?.()
        for (const change of this.everyRound) change()
      })
    } catch (error) {
      if (!running || isDiskTrouble(error) || isDamage(error)) throw error
      // A change that can never pass must not block the ones behind it.
      this.#parts.log.error('A record could not be saved', { error: messageOf(error) })
      this.backlog.drop([running])
      const others = batch.filter(waiting => waiting !== running)
      return this.#transact(others, waiters)
    }
    this.backlog.remove(batch)
    this.backlog.lost += this.#displaced
    if (this.#displaced > 0) this.#parts.health.displacing()
  }
}
