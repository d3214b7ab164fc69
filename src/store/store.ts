import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { RunResult } from 'better-sqlite3'
import { type Cancel, type Clock, every } from '../runtime/clock.ts'
import { HerculesError, messageOf } from '../runtime/errors.ts'
import type { Log } from '../runtime/log.ts'
import type { Notices } from '../runtime/notices.ts'
import { Backlog, type Change, type Waiting } from './backlog.ts'
import { Connection, isDamage, isDiskTrouble, type Sync } from './connection.ts'
import { DatabaseFile } from './database-file.ts'
import type { Schema } from './schema.ts'

/** Leaves five seconds for a slow card within the promised loss window of 60 s. */
export const FLUSH_EVERY_MS = 55_000
const CHANGES_PER_TRANSACTION = 2000
const TRIM_EVERY_ROWS = 500
export const STORAGE_TROUBLE = 'storage:failing'

/** Queries with bound parameters: positional ones, or one object of named ones. */
export interface Reader {
  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined
  all<Row>(sql: string, ...parameters: unknown[]): Row[]
}

export interface StoreOptions {
  /** With no folder, everything stays in memory. */
  readonly folder?: string | undefined
  readonly schemas: readonly Schema[]
  readonly clock: Clock
  readonly notices: Notices
  readonly log: Log
  readonly sync?: Sync
}

/** Someone waiting for the next write. `apply` runs their own change, if they have one. */
interface Waiter {
  apply?(): void
  settle(failure: unknown): void
}

/**
 * The one way to SQLite. Reads are immediate. Writes happen in order, in rounds that share one sync, and
 * come in three strengths: `commit`, `keep` and `defer`. A full or damaged disk never stops the agent.
 */
export class Store implements Reader {
  readonly #options: StoreOptions
  readonly #file: DatabaseFile | undefined
  readonly #backlog = new Backlog()
  readonly #everyRound: Change[] = []
  #connection: Connection
  /** `detached`: the file could not be opened, and an empty database stands in for reads. */
  #condition: 'open' | 'detached' | 'damaged' | 'closed'
  #waiters: Waiter[] = []
  #writing: Promise<void> | undefined
  #failing = false
  #lostReported = 0
  #stopFlushing: Cancel = () => {}
  #wholeAtStart = true

  private constructor(options: StoreOptions) {
    const { folder } = options
    this.#options = options
    this.#file = folder === undefined ? undefined : new DatabaseFile({ ...options, folder })
    this.#connection = Connection.inMemory(this.#file ? [] : options.schemas)
    this.#condition = this.#file ? 'detached' : 'open'
  }

  static async open(options: StoreOptions): Promise<Store> {
    const store = new Store(options)
    try {
      await store.#attach()
    } catch (error) {
      if (!isDiskTrouble(error)) throw error
      store.#noteFailure(error)
    }
    store.#wholeAtStart = !store.#failing && (store.#file?.whole ?? true)
    store.#stopFlushing = every(options.clock, FLUSH_EVERY_MS, () => void store.#flushAndMark())
    return store
  }

  /** Whether everything that earlier runs meant to record was there when the store opened. */
  get wholeAtStart(): boolean {
    return this.#wholeAtStart
  }

  get health(): { failing: boolean; waiting: number; lost: number } {
    return { failing: this.#failing, waiting: this.#backlog.length, lost: this.#backlog.lost }
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#read(() => this.#connection.statement(sql).get(...parameters) as Row | undefined, undefined)
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#read(() => this.#connection.statement(sql).all(...parameters) as Row[], [])
  }

  /** Only inside a change. */
  run(sql: string, ...parameters: unknown[]): RunResult {
    if (!this.#connection.db.inTransaction) throw new Error('Write inside commit, keep or defer.')
    return this.#connection.statement(sql).run(...parameters)
  }

  /** Only inside a change. Adds a row to a log with an `id`, and now and then trims it to `keepRows`. */
  append(table: string, row: Readonly<Record<string, unknown>>, keepRows: number): void {
    const columns = Object.keys(row)
    const insert = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
    const id = Number(this.run(insert, ...Object.values(row)).lastInsertRowid)
    if (id % TRIM_EVERY_ROWS === 0) this.run(`DELETE FROM ${table} WHERE id <= ?`, id - keepRows)
  }

  /** All or nothing: resolves once the change is on disk, or fails with STORAGE and is forgotten. */
  commit<Result>(change: Change<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      let finish = (): void => {}
      const apply = (): void => {
        try {
          const result = this.#connection.db.transaction(change)()
          finish = () => resolve(result)
        } catch (error) {
          if (isDiskTrouble(error) || isDamage(error)) throw error
          finish = () => reject(error)
        }
      }
      this.#request({ apply, settle: failure => (failure ? reject(notSaved(failure)) : finish()) })
    })
  }

  /** For what happened whether or not it can be recorded: written now, or held and tried again. */
  keep(change: Change): Promise<boolean> {
    this.#backlog.add({ change, precious: true })
    return this.flush()
  }

  /** Written within a minute. `onLost` is called if the disk stays unusable until memory runs out. */
  defer(change: Change, onLost?: () => void): void {
    this.#backlog.add({ change, precious: false, onLost })
    // A busy minute must not fill the backlog while the disk is fine.
    if (this.#backlog.length % CHANGES_PER_TRANSACTION === 0 && !this.#failing) void this.flush()
  }

  /** Adds a change to every round of writes, in the same transaction. */
  withEveryWrite(change: Change): void {
    this.#everyRound.push(change)
  }

  /** Writes what waits, and says whether it is now on disk. Never rejects. */
  flush(): Promise<boolean> {
    return new Promise(resolve => this.#request({ settle: failure => resolve(!failure) }))
  }

  async close(): Promise<void> {
    this.#stopFlushing()
    await this.#flushAndMark()
    await this.abandon()
  }

  /** Closes with nothing more written, as a killed process does. */
  async abandon(): Promise<void> {
    if (this.#condition === 'closed') return
    this.#stopFlushing()
    this.#condition = 'closed'
    await this.#writing
    this.#connection.close()
  }

  async #flushAndMark(): Promise<void> {
    if (await this.flush()) this.#file?.markWhole()
  }

  /** A read that meets damage finds nothing, and has the file replaced. Inside a change it must throw. */
  #read<Result>(query: () => Result, nothing: Result): Result {
    try {
      return query()
    } catch (error) {
      if (!isDamage(error) || this.#connection.db.inTransaction) throw error
      if (this.#condition === 'open') this.#condition = 'damaged'
      void this.flush()
      return nothing
    }
  }

  #request(waiter: Waiter): void {
    this.#waiters.push(waiter)
    // Started a moment later, so that changes made together share a transaction.
    this.#writing ??= Promise.resolve().then(() => this.#writeRounds())
  }

  async #writeRounds(): Promise<void> {
    while (this.#waiters.length > 0) {
      const waiters = this.#waiters.splice(0)
      let failure = await this.#attempt(() => this.#write(waiters))
      if (isDamage(failure)) failure = await this.#attempt(() => this.#write(waiters))
      if (!failure) this.#noteSuccess()
      for (const waiter of waiters) waiter.settle(failure)
      if (!failure) await this.#attempt(() => this.#connection.checkpoint())
    }
    this.#writing = undefined
  }

  async #attempt(step: () => Promise<void>): Promise<unknown> {
    if (this.#condition === 'closed') return new Error('the agent is stopping')
    try {
      await step()
      return undefined
    } catch (error) {
      if (isDamage(error) && this.#condition === 'open') this.#condition = 'damaged'
      else this.#noteFailure(error)
      return error
    }
  }

  async #write(waiters: readonly Waiter[]): Promise<void> {
    if (this.#condition !== 'open') await this.#attach()
    while (this.#backlog.length > CHANGES_PER_TRANSACTION) {
      this.#transact([])
      await letOthersRun()
    }
    this.#transact(waiters)
    await this.#connection.sync()
  }

  /** One transaction: the oldest of the backlog, then the waiters' own changes. */
  #transact(waiters: readonly Waiter[]): void {
    const batch = this.#backlog.oldest(CHANGES_PER_TRANSACTION)
    let running: Waiting | undefined
    try {
      this.#connection.db.transaction(() => {
        for (running of batch) running.change()
        running = undefined
        for (const waiter of waiters) waiter.apply?.()
        for (const change of this.#everyRound) change()
      })()
      this.#backlog.removeOldest(batch.length)
    } catch (error) {
      if (!running || isDiskTrouble(error) || isDamage(error)) throw error
      // A change that can never pass must not block the ones behind it.
      this.#options.log.error('A record could not be saved', { error: messageOf(error) })
      this.#backlog.drop([running])
      this.#transact(waiters)
    }
  }

  async #attach(): Promise<void> {
    if (!this.#file) return
    const damaged = this.#condition === 'damaged'
    this.#use(Connection.inMemory(this.#options.schemas), 'detached')
    this.#use(await (damaged ? this.#file.replace() : this.#file.open()), 'open')
  }

  #use(connection: Connection, condition: 'open' | 'detached'): void {
    const previous = this.#connection
    this.#connection = connection
    if (this.#condition !== 'closed') this.#condition = condition
    previous.close()
  }

  #noteFailure(error: unknown): void {
    if (this.#failing) return
    this.#failing = true
    this.#file?.markIncomplete()
    this.#options.notices.raise({
      key: STORAGE_TROUBLE,
      severity: 'critical',
      message: `Nothing can be saved in ${this.#options.folder} (${messageOf(error)}). Rules and limits still work, and records wait in memory. Free some space or replace the card.`,
    })
  }

  #noteSuccess(): void {
    if (this.#failing) {
      this.#failing = false
      this.#options.notices.resolve(STORAGE_TROUBLE)
    }
    const lost = this.#backlog.lost - this.#lostReported
    if (lost === 0) return
    this.#lostReported += lost
    const message = `${lost} records could not be saved and are lost.`
    this.#options.notices.announce({ key: 'storage:lost', severity: 'warning', message })
  }
}

function notSaved(cause: unknown): HerculesError {
  const message = `This could not be saved (${messageOf(cause)}). Free some space or replace the card, then try again.`
  return new HerculesError('STORAGE', message, { cause })
}
