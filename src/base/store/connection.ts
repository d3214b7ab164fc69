import { closeSync, fdatasync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import Sqlite, { type Database, type Statement } from 'better-sqlite3'
import { codeOf } from '../errors.ts'
import { syncPath } from '../files.ts'
import { growTo, isFull } from './room.ts'
import { migrate, type Schema } from './schema.ts'
import { closeKeepingLog } from './spare-log.ts'

/** Waits until a file's data is on the disk. Tests pass one that stalls or fails. */
export type Sync = (fd: number) => Promise<void>

export const syncToDisk: Sync = promisify(fdatasync)

const PAGE_BYTES = 2048
const CHECKPOINT_AT_PAGES = 1000
/** The write-ahead log has this much room from the start, and never gives any back. */
const LEAST_LOG_BYTES = 1024 * 1024

interface Files {
  readonly main: number
  readonly wal: number
  readonly sync: Sync
}

interface CheckpointResult {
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
  /** While this is set, no other process can read the file. */
  readonly exclusive: boolean
  /** Runs `work` in a transaction, or in a savepoint of the one that is open. */
  readonly transact: <Result>(work: () => Result) => Result
  readonly #statements = new Map<string, Statement>()
  readonly #files: Files | undefined
  /** The file whose last sync did not succeed. */
  #unsynced: number | undefined
  /** Linux drops the pages of a failed sync, and such a hole in the log would lose every later commit. */
  #logInDoubt = false

  private constructor(db: Database, sync?: Sync, exclusive = false) {
    this.db = db
    this.exclusive = exclusive
    this.transact = db.transaction((work: () => unknown) => work()) as Connection['transact']
    // These stay open as long as `db`, since closing any descriptor of a file drops the process's locks.
    if (sync) this.#files = { main: openSync(db.name, 'r+'), wal: openSync(`${db.name}-wal`, 'r+'), sync }
  }

  static inMemory(schemas: readonly Schema[]): Connection {
    const db = new Sqlite(':memory:')
    migrate(db, schemas)
    return new Connection(db)
  }

  /** Opens the database for a command that reads the data of an agent that may be running. */
  static readOnly(file: string): Connection {
    return new Connection(new Sqlite(file, { readonly: true, fileMustExist: true }))
  }

  /** Opens a database where the log's shared index cannot be made, by keeping that index in memory. */
  static unwritable(file: string, schemas: readonly Schema[]): Connection {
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

  /** An `exclusive` connection is for a disk with no room for the log's shared index. */
  static open(file: string, schemas: readonly Schema[], sync: Sync, exclusive = false): Connection {
    const db = new Sqlite(file, { timeout: 0 })
    try {
      if (exclusive) db.pragma('locking_mode = EXCLUSIVE')
      // Every commit rewrites whole pages, so small ones spare the card.
      db.pragma(`page_size = ${PAGE_BYTES}`)
      db.pragma('journal_mode = WAL')
      db.pragma('synchronous = FULL')
      db.pragma('cache_size = -1024')
      migrate(db, schemas)
      syncPath(dirname(file))
      db.pragma('wal_autocheckpoint = 0')
      db.pragma('synchronous = OFF')
      const connection = new Connection(db, sync, exclusive)
      connection.#takeRoomForLog()
      return connection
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

  /** Counts the transactions of `write`. */
  get round(): number {
    return this.#number('user_version')
  }

  set round(round: number) {
    this.db.pragma(`user_version = ${round | 0}`)
  }

  /** Room inside the file that no table uses. */
  get unusedBytes(): number {
    return this.#number('freelist_count') * this.#number('page_size')
  }

  /**
   * One transaction. It takes its room in the main file before it commits to the log, since a log that cannot be
   * moved into the main file can never be used again.
   */
  write(work: () => void): void {
    this.transact(() => {
      work()
      if (!this.#files) return
      this.round += 1
      growTo(this.#files.main, this.#number('page_count') * this.#number('page_size'))
    })
  }

  /** Retries a failed sync, because nothing more may be written to the disk until that succeeds. */
  async ready(): Promise<void> {
    if (this.#files && this.#unsynced !== undefined) await this.#syncFile(this.#files, this.#unsynced)
  }

  /** Makes every commit so far durable. */
  async sync(): Promise<void> {
    const files = this.#files
    if (!files) return
    await this.#syncFile(files, files.wal)
    if (this.#logInDoubt) await this.#rewind(files)
  }

  /** Once the log has grown, moves it into the main file. Call it after `sync`. */
  async checkpoint(): Promise<void> {
    if (this.#files && this.#checkpoint('NOOP').log >= CHECKPOINT_AT_PAGES) await this.#rewind(this.#files)
  }

  /** Makes room in a log that cannot grow, and says whether that gained any. */
  async rewindLog(): Promise<boolean> {
    const files = this.#files
    if (!files || this.#checkpoint('NOOP').log <= 1) return false
    await this.#syncFile(files, files.wal)
    return this.#rewind(files)
  }

  /** Moves the log into the main file, and has it written over from its beginning. It keeps its room. */
  async #rewind(files: Files): Promise<boolean> {
    this.db.pragma('synchronous = OFF')
    let rewound = false
    try {
      const copied = this.#checkpoint('PASSIVE')
      await this.#syncFile(files, files.main)
      if (copied.log !== copied.checkpointed) return false
      // The first write is a single page, synced alone. However a power cut tears that, it leaves all of the old
      // log or none. A longer write could leave only its beginning, which would undo newer pages.
      this.round += 1
      await this.#syncFile(files, files.wal)
      rewound = this.#checkpoint('NOOP').log === 1
      this.#logInDoubt &&= !rewound
      return rewound
    } finally {
      // A reader held the log. SQLite may now reuse it from the start, which is safe only with its own sync.
      if (!rewound) this.db.pragma('synchronous = NORMAL')
    }
  }

  #takeRoomForLog(): void {
    try {
      if (this.#files) growTo(this.#files.wal, LEAST_LOG_BYTES)
    } catch (error) {
      if (!isFull(error)) throw error
    }
  }

  #number(pragma: string): number {
    return this.statement(`PRAGMA ${pragma}`).pluck().get() as number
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

  #checkpoint(mode: 'PASSIVE' | 'NOOP'): CheckpointResult {
    return this.statement(`PRAGMA wal_checkpoint(${mode})`).get() as CheckpointResult
  }

  close(): void {
    try {
      // Closing moves the log into the main file and deletes it.
      if (this.#files) this.db.pragma('synchronous = FULL')
    } catch (error) {
      if (!isDamage(error) && !isDiskTrouble(error)) throw error
    } finally {
      if (this.#files) closeKeepingLog(this.db.name, () => this.db.close())
      else this.db.close()
      if (this.#files) for (const fd of [this.#files.main, this.#files.wal]) closeSync(fd)
    }
  }
}
