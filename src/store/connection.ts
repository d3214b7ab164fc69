import { closeSync, fdatasync, fstatSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import Sqlite, { type Database, type Statement } from 'better-sqlite3'
import { codeOf } from '../runtime/errors.ts'
import { syncPath } from '../runtime/files.ts'
import { migrate, type Schema } from './schema.ts'

/** Waits until a file's data is on the disk. Tests pass one that stalls or fails. */
export type Sync = (fd: number) => Promise<void>

export const syncToDisk: Sync = promisify(fdatasync)

const CHECKPOINT_AT_BYTES = 2 * 1024 * 1024

interface Files {
  readonly main: number
  readonly wal: number
  readonly sync: Sync
}

interface CheckpointResult {
  readonly busy: number
  readonly log: number
  readonly checkpointed: number
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
}

/** The disk is full, failing, read-only, busy or not ours to write: the same write may pass later. */
export function isDiskTrouble(error: unknown): boolean {
  const troubles = /^(SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY|PERM)|ENOSPC|EDQUOT|EIO|EROFS|EACCES|EPERM)/
  return troubles.test(codeOf(error) ?? '')
}

/**
 * One open database. SQLite's own fsync would hold the event loop, and with it every output's timer, for
 * as long as an SD card stalls. So SQLite syncs nothing, and this class makes the same syncs in the same
 * order on the thread pool. The caller writes only between `ready` and `sync`.
 */
export class Connection {
  readonly db: Database
  /** Runs `work` in a transaction, or in a savepoint of the one that is open. */
  readonly transact: <Result>(work: () => Result) => Result
  readonly #statements = new Map<string, Statement>()
  readonly #files: Files | undefined
  /** The file whose last sync did not succeed. */
  #unsynced: number | undefined
  /** Linux forgets the pages of a failed sync, and a hole in the log would take every later commit with it. */
  #logInDoubt = false

  private constructor(db: Database, sync?: Sync) {
    this.db = db
    this.transact = db.transaction((work: () => unknown) => work()) as Connection['transact']
    // These stay open as long as `db`: closing any descriptor of a file drops the process's locks on it.
    if (sync) this.#files = { main: openSync(db.name, 'r+'), wal: openSync(`${db.name}-wal`, 'r+'), sync }
  }

  static inMemory(schemas: readonly Schema[]): Connection {
    const db = new Sqlite(':memory:')
    migrate(db, schemas)
    return new Connection(db)
  }

  /** For a command that looks at the data of an agent that may be running. */
  static readOnly(file: string): Connection {
    return new Connection(new Sqlite(file, { readonly: true, fileMustExist: true }))
  }

  /** For a disk with no room even for the log's shared index: an exclusive connection keeps that in memory. */
  static exclusive(file: string, schemas: readonly Schema[]): Connection {
    const db = new Sqlite(file, { timeout: 0, fileMustExist: true })
    try {
      db.pragma('locking_mode = EXCLUSIVE')
      migrate(db, schemas)
      return new Connection(db)
    } catch (error) {
      db.close()
      throw error
    }
  }

  static open(file: string, schemas: readonly Schema[], sync: Sync): Connection {
    const db = new Sqlite(file, { timeout: 0 })
    try {
      // Every commit rewrites whole pages, so small ones spare the card.
      db.pragma('page_size = 2048')
      db.pragma('journal_mode = WAL')
      db.pragma('synchronous = FULL')
      db.pragma('cache_size = -1024')
      migrate(db, schemas)
      syncPath(dirname(file))
      db.pragma('wal_autocheckpoint = 0')
      db.pragma('synchronous = OFF')
      return new Connection(db, sync)
    } catch (error) {
      db.close()
      throw error
    }
  }

  statement(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.db.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  /** Nothing more is written to a disk until it has taken the sync that it failed. */
  async ready(): Promise<void> {
    if (this.#files && this.#unsynced !== undefined) await this.#syncFile(this.#files, this.#unsynced)
  }

  /** Makes every commit so far durable. */
  async sync(): Promise<void> {
    const files = this.#files
    if (!files) return
    await this.#syncFile(files, files.wal)
    if (this.#logInDoubt) await this.#emptyLog(files)
  }

  /** Once the log has grown, moves it into the main file. Call it after `sync`. */
  async checkpoint(): Promise<void> {
    const files = this.#files
    if (files && fstatSync(files.wal).size >= CHECKPOINT_AT_BYTES) await this.#emptyLog(files)
  }

  async #emptyLog(files: Files): Promise<void> {
    this.db.pragma('synchronous = OFF')
    let emptied = false
    try {
      const copied = this.#checkpoint('PASSIVE')
      await this.#syncFile(files, files.main)
      if (copied.log !== copied.checkpointed || this.#checkpoint('TRUNCATE').busy) return
      await this.#syncFile(files, files.wal)
      this.#logInDoubt = false
      emptied = true
    } finally {
      // A reader held the log. SQLite may now reuse it from the start, which is safe only with its own sync.
      if (!emptied) this.db.pragma('synchronous = NORMAL')
    }
  }

  async #syncFile({ sync, wal }: Files, fd: number): Promise<void> {
    try {
      await sync(fd)
      this.#unsynced = undefined
    } catch (error) {
      this.#unsynced = fd
      this.#logInDoubt ||= fd === wal
      throw error
    }
  }

  #checkpoint(mode: 'PASSIVE' | 'TRUNCATE'): CheckpointResult {
    return this.statement(`PRAGMA wal_checkpoint(${mode})`).get() as CheckpointResult
  }

  close(): void {
    try {
      // Closing moves the log into the main file and deletes it.
      if (this.#files) this.db.pragma('synchronous = FULL')
    } catch (error) {
      if (!isDamage(error) && !isDiskTrouble(error)) throw error
    } finally {
      this.db.close()
      if (this.#files) for (const fd of [this.#files.main, this.#files.wal]) closeSync(fd)
    }
  }
}
