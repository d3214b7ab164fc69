import type { RunResult } from 'better-sqlite3'
import { type Cancel, type Clock, every } from '../clock.ts'
import { HerculesError, textOf } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Notices } from '../notices.ts'
import type { Subscribable } from '../topic.ts'
import { ActiveConnection } from './attachment.ts'
import type { Change } from './backlog.ts'
import { type Connection, isDamage, isDiskTrouble, type Sync } from './connection.ts'
import { DatabaseFile } from './database-file.ts'
import { StorageHealth } from './health.ts'
import { reserveSchema } from './reserve.ts'
import type { FreeBytes } from './room.ts'
import type { Schema } from './schema.ts'
import { CHANGES_PER_TRANSACTION, StoreWriter } from './writer.ts'
import { texts } from './texts.ts'

/** This leaves five seconds for a slow SD card within the promised loss window of 60 s. */
export const FLUSH_EVERY_MS = 55_000
const TRIM_EVERY_ROWS = 500
/** A log keeps its newest rows however little room there is. */
const ROWS_NEVER_DISPLACED = 100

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
  readonly freeBytes?: FreeBytes | undefined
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
  readonly #file: DatabaseFile | undefined
  readonly #attachment: ActiveConnection
  readonly #health: StorageHealth
  readonly #writer: StoreWriter
  readonly #inserts = new Map<string, Insert>()
  #stopFlushing: Cancel = () => {}
  #wholeAtStart = true

  private constructor(options: StoreOptions) {
    const { folder, log } = options
    const schemas = [...options.schemas, reserveSchema]
    this.#file = folder === undefined ? undefined : new DatabaseFile({ ...options, schemas, folder })
    this.#attachment = new ActiveConnection(this.#file, schemas)
    this.#health = new StorageHealth(folder, options.notices)
    this.#writer = new StoreWriter({
      file: this.#file,
      attachment: this.#attachment,
      health: this.#health,
      log,
    })
  }

  static async open(options: StoreOptions): Promise<Store> {
    const store = new Store(options)
    try {
      await store.#attachment.attach()
      if (store.#file?.isFull()) store.#health.full()
    } catch (error) {
      if (!isDiskTrouble(error)) throw error
      store.#writer.noteFailure(error)
    }
    store.#wholeAtStart = !store.#attachment.detached && (store.#file?.whole ?? true)
    store.#stopFlushing = every(options.clock, FLUSH_EVERY_MS, () => void store.catchUp())
    return store
  }

  /** Whether everything that earlier runs meant to record was there. A read that meets damage clears it. */
  get wholeAtStart(): boolean {
    return this.#wholeAtStart
  }

  /** The file was found to lack writes that had been acknowledged. */
  get wentBack(): boolean {
    return this.#file?.wentBack ?? false
  }

  /** The disk is full, so the present or last round of writes left out everything deferred. */
  get holdingBack(): boolean {
    return this.#writer.holdingBack
  }

  /** This is published after each round of writes, when everything that can be read is on disk. */
  get saved(): Subscribable<void> {
    return this.#writer.saved
  }

  get health(): { failing: boolean; waiting: number; lost: number } {
    const { length, lost } = this.#writer.backlog
    return { failing: this.#health.failing, waiting: length, lost }
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#read(() => this.#connection.statement(sql).get(...parameters) as Row | undefined, undefined)
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#read(() => this.#connection.statement(sql).all(...parameters) as Row[], [])
  }

  /** Runs a statement. Call it only inside a change given to `commit`, `keep` or `defer`. */
  run(sql: string, ...parameters: unknown[]): RunResult {
    if (!this.#connection.db.inTransaction) throw new Error('Write inside commit, keep or defer.')
    return this.#connection.statement(sql).run(...parameters)
  }

  /** Inside a change, adds a row to a log with an `id`, trimmed to about `keepRows`. Keys must not vary. */
  append(table: string, row: Readonly<Record<string, unknown>>, keepRows: number): void {
    const insert = this.#inserts.get(table) ?? insertInto(table, Object.keys(row))
    this.#inserts.set(table, insert)
    const id = Number(this.run(insert.sql, ...insert.columns.map(column => row[column])).lastInsertRowid)
    if (id % TRIM_EVERY_ROWS === 0) this.run(`DELETE FROM ${table} WHERE id <= ?`, id - keepRows)
    if (!this.#writer.reserveLow) return
    const oldest = `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE id <= ? ORDER BY id LIMIT 2)`
    this.#writer.noteDisplaced(this.run(oldest, id - ROWS_NEVER_DISPLACED).changes)
  }

  /** Resolves once the whole change is on disk, or fails with STORAGE and does not try it again. */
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
      this.#writer.request({ apply, settle: failure => (failure ? reject(notSaved(failure)) : finish()) })
    })
  }

  /**
   * For what happened whether or not it can be recorded: written now, or held and tried again. On a full disk it
   * goes into reserved room, ahead of deferred changes. Says whether it is on disk.
   */
  keep(change: Change): Promise<boolean> {
    this.#writer.backlog.add({ change, strength: 'kept' })
    return this.#writeKept()
  }

  /** As `keep`, for a change that must not overtake deferred ones. So on a full disk it waits with them. */
  keepInOrder(change: Change): void {
    this.#writer.backlog.add({ change, strength: 'ordered' })
    void this.flush()
  }

  /** Writes the change within a minute. `onLost` is called if the disk fails until memory runs out. */
  defer(change: Change, onLost?: () => void): void {
    const { backlog } = this.#writer
    backlog.add({ change, strength: 'deferred', onLost })
    // A busy minute is flushed early, so that it does not fill the backlog while the disk is fine.
    if (backlog.length % CHANGES_PER_TRANSACTION === 0 && !this.#health.failing) void this.flush()
  }

  /** Adds a change to every round of writes, in the same transaction. */
  withEveryWrite(change: Change): void {
    this.#writer.everyRound.push(change)
  }

  /** Runs `change` whenever the file is replaced or opened late, to refill a table that mirrors memory. */
  afterReopening(change: Change): void {
    this.#writer.afterReopening.push(change)
  }

  /** Writes what waits, and says whether it is now on disk. Never rejects. */
  flush(): Promise<boolean> {
    return new Promise(resolve => this.#writer.request({ settle: failure => resolve(!failure) }))
  }

  /** Flushes, and marks the record as whole again. Call it only once the services have started. */
  async catchUp(): Promise<void> {
    if (await this.#writeKept()) this.#file?.markWhole()
  }

  async close(): Promise<void> {
    this.#stopFlushing()
    await this.catchUp()
    await this.abandon()
  }

  /** Closes with nothing more written, as a killed process does. */
  abandon(): Promise<void> {
    this.#stopFlushing()
    return this.#writer.close()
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

  #writeKept(): Promise<boolean> {
    return new Promise(resolve => this.#writer.request({ settle: (_failure, kept) => resolve(kept) }))
  }
}

function insertInto(table: string, columns: readonly string[]): Insert {
  return {
    columns,
    sql: `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
  }
}

function notSaved(cause: unknown): HerculesError {
  return new HerculesError('STORAGE', texts.notSaved({ cause: textOf(cause) }), { cause })
}
