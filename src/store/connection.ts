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

interface CheckpointResult {
  readonly busy: number
  readonly log: number
  readonly checkpointed: number
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
}

/** The disk is full, failing, read-only or busy: the same write may pass later. */
export function isDiskTrouble(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY)|ENOSPC|EDQUOT|EIO|EROFS)/.test(codeOf(error) ?? '')
}

/**
 * One open database. SQLite's own fsync would hold the event loop, and with it every output's timer, for
 * as long as an SD card stalls. So SQLite syncs nothing, and this class makes the same syncs in the same
 * order on the thread pool. The caller must not write while `sync` or `checkpoint` is under way.
 */
export class Connection {
  readonly db: Database
  readonly #statements = new Map<string, Statement>()
  readonly #files: { readonly main: number; readonly wal: number; readonly sync: Sync } | undefined

  private constructor(db: Database, sync?: Sync) {
    this.db = db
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

  /** Makes every commit so far durable. */
  async sync(): Promise<void> {
    await this.#files?.sync(this.#files.wal)
  }

  /** Once the log has grown, moves it into the main file. Call it after `sync`. */
  async checkpoint(): Promise<void> {
    const files = this.#files
    if (!files || fstatSync(files.wal).size < CHECKPOINT_AT_BYTES) return
    this.db.pragma('synchronous = OFF')
    let emptied = false
    try {
      const copied = this.#checkpoint('PASSIVE')
      await files.sync(files.main)
      if (copied.log !== copied.checkpointed || this.#checkpoint('TRUNCATE').busy) return
      await files.sync(files.wal)
      emptied = true
    } finally {
      // A reader held the log. SQLite may now reuse it from the start, which is safe only with its own sync.
      if (!emptied) this.db.pragma('synchronous = NORMAL')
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
      if (!isDamage(error)) throw error
    } finally {
      this.db.close()
      if (this.#files) for (const fd of [this.#files.main, this.#files.wal]) closeSync(fd)
    }
  }
}
