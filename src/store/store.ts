import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { RunResult } from 'better-sqlite3'
import { type Cancel, type Clock, every } from '../runtime/clock.ts'
import { HerculesError, messageOf } from '../runtime/errors.ts'
import type { Log } from '../runtime/log.ts'
import type { Notices } from '../runtime/notices.ts'
import { type Subscribable, Topic } from '../runtime/topic.ts'
import { Attachment } from './attachment.ts'
import { Backlog, type Change, type Waiting } from './backlog.ts'
import { type Connection, isDamage, isDiskTrouble, type Sync } from './connection.ts'
import { DatabaseFile } from './database-file.ts'
import { Health } from './health.ts'
import type { Schema } from './schema.ts'

/** Leaves five seconds for a slow card within the promised loss window of 60 s. */
export const FLUSH_EVERY_MS = 55_000
const CHANGES_PER_TRANSACTION = 2000
const TRIM_EVERY_ROWS = 500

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

interface Insert {
  readonly sql: string
  readonly columns: readonly string[]
}

/**
 * The one way to SQLite. Reads are immediate. Writes happen in order, in rounds that share one sync, and
 * come in three strengths: `commit`, `keep` and `defer`. A full or damaged disk never stops the agent.
 */
export class Store implements Reader {
  readonly #log: Log
  readonly #file: DatabaseFile | undefined
  readonly #attachment: Attachment
  readonly #health: Health
  readonly #saved: Topic<void>
  readonly #backlog = new Backlog()
  readonly #everyRound: Change[] = []
  readonly #afterReopening: Change[] = []
  readonly #inserts = new Map<string, Insert>()
  #waiters: Waiter[] = []
  #writing: Promise<void> | undefined
  #stopFlushing: Cancel = () => {}
  #wholeAtStart = true
  #closed = false

  private constructor(options: StoreOptions) {
    const { folder } = options
    this.#log = options.log
    this.#saved = new Topic(options.log)
    this.#file = folder === undefined ? undefined : new DatabaseFile({ ...options, folder })
    this.#attachment = new Attachment(this.#file, options.schemas)
    this.#health = new Health(folder, options.notices)
  }

  static async open(options: StoreOptions): Promise<Store> {
    const store = new Store(options)
    try {
      await store.#attachment.attach()
    } catch (error) {
      if (!isDiskTrouble(error)) throw error
      store.#noteFailure(error)
    }
    store.#wholeAtStart = !store.#health.failing && (store.#file?.whole ?? true)
    store.#stopFlushing = every(options.clock, FLUSH_EVERY_MS, () => void store.catchUp())
    return store
  }

  /** Whether all that earlier runs meant to record was there. A read that meets damage shows that it was not. */
  get wholeAtStart(): boolean {
    return this.#wholeAtStart
  }

  /** Published after each round, at a moment when everything that can be read is on disk. */
  get saved(): Subscribable<void> {
    return this.#saved
  }

  get health(): { failing: boolean; waiting: number; lost: number } {
    return { failing: this.#health.failing, waiting: this.#backlog.length, lost: this.#backlog.lost }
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

  /** Only inside a change. Adds a row to a log with an `id`, and now and then trims it to `keepRows`. All its rows have the same keys. */
  append(table: string, row: Readonly<Record<string, unknown>>, keepRows: number): void {
    const insert = this.#inserts.get(table) ?? insertInto(table, Object.keys(row))
    this.#inserts.set(table, insert)
    const id = Number(this.run(insert.sql, ...insert.columns.map(column => row[column])).lastInsertRowid)
    if (id % TRIM_EVERY_ROWS === 0) this.run(`DELETE FROM ${table} WHERE id <= ?`, id - keepRows)
  }

  /** All or nothing: resolves once the change is on disk, or fails with STORAGE and is not tried again. */
  commit<Result>(change: Change<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      let finish = (): void => {}
      const apply = (): void => {
        try {
          const result = this.#connection.transact(change)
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
    if (this.#backlog.length % CHANGES_PER_TRANSACTION === 0 && !this.#health.failing) void this.flush()
  }

  /** Adds a change to every round of writes, in the same transaction. */
  withEveryWrite(change: Change): void {
    this.#everyRound.push(change)
  }

  /** For a table that mirrors memory: writes it afresh whenever the file has been replaced or opened late. */
  afterReopening(change: Change): void {
    this.#afterReopening.push(change)
  }

  /** Writes what waits, and says whether it is now on disk. Never rejects. */
  flush(): Promise<boolean> {
    return new Promise(resolve => this.#request({ settle: failure => resolve(!failure) }))
  }

  /** A flush after which the record counts as whole again, so only once the services have started. */
  async catchUp(): Promise<void> {
    if (await this.flush()) this.#file?.markWhole()
  }

  async close(): Promise<void> {
    this.#stopFlushing()
    await this.catchUp()
    await this.abandon()
  }

  /** Closes with nothing more written, as a killed process does. */
  async abandon(): Promise<void> {
    if (this.#closed) return
    this.#closed = true
    this.#stopFlushing()
    await this.#writing
    this.#connection.close()
  }

  get #connection(): Connection {
    return this.#attachment.connection
  }

  /** A read that meets damage finds nothing, and has the file replaced. Inside a change it must throw. */
  #read<Result>(query: () => Result, nothing: Result): Result {
    try {
      return query()
    } catch (error) {
      const unreadable = isDamage(error) || (this.#attachment.detached && isDiskTrouble(error))
      if (!unreadable || this.#connection.db.inTransaction) throw error
      this.#wholeAtStart = false
      if (this.#attachment.noteDamage()) void this.flush()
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
      if (!failure) this.#saved.publish()
      for (const waiter of waiters) waiter.settle(failure)
      // A disk with room for the log but not for its checkpoint has not recovered.
      failure ??= await this.#attempt(() => this.#connection.checkpoint())
      if (!failure) this.#health.succeeded(this.#backlog.lost)
    }
    this.#writing = undefined
  }

  async #attempt(step: () => Promise<void>): Promise<unknown> {
    if (this.#closed) return new Error('the agent is stopping')
    try {
      await step()
      return undefined
    } catch (error) {
      if (!isDamage(error) || !this.#attachment.noteDamage()) this.#noteFailure(error)
      return error
    }
  }

  async #write(waiters: readonly Waiter[]): Promise<void> {
    if (await this.#attachment.attach()) {
      for (const change of this.#afterReopening) this.#backlog.add({ change, precious: true })
    }
    await this.#connection.ready()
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
      this.#connection.transact(() => {
        for (running of batch) running.change()
        running = undefined
        for (const waiter of waiters) waiter.apply?.()
        for (const change of this.#everyRound) change()
      })
      this.#backlog.removeOldest(batch.length)
    } catch (error) {
      if (!running || isDiskTrouble(error) || isDamage(error)) throw error
      // A change that can never pass must not block the ones behind it.
      this.#log.error('A record could not be saved', { error: messageOf(error) })
      this.#backlog.drop([running])
      this.#transact(waiters)
    }
  }

  #noteFailure(error: unknown): void {
    this.#file?.markIncomplete()
    this.#health.failed(error)
  }
}

function insertInto(table: string, columns: readonly string[]): Insert {
  return {
    columns,
    sql: `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
  }
}

function notSaved(cause: unknown): HerculesError {
  const message = `This could not be saved for certain (${messageOf(cause)}). Free some space or replace the card, then try again.`
  return new HerculesError('STORAGE', message, { cause })
}
