import { existsSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Clock, within } from '../clock.ts'
import { HerculesError } from '../errors.ts'
import type { Notices } from '../notices.ts'
import { Connection, isDamage, type Sync, syncToDisk } from './connection.ts'
import { type FreeBytes, freeOnDisk, isFull } from './room.ts'
import { RoundMark } from './round-mark.ts'
import { outcomeOf, salvage, type Salvaged, setAside } from './salvage.ts'
import type { Schema } from './schema.ts'
import { reuseSpareLog } from './spare-log.ts'
import type { Text } from '../messages.ts'
import { joined } from '../texts.ts'
import { texts } from './texts.ts'

export const DATABASE_NAME = 'hercules.db'
const WHOLE_MARK = 'storage.whole'
const STALL_MS = 15_000

/** Reading a larger file through would hold up the start. Damage in one is mended when a query meets it. */
const CHECK_AT_START_UP_TO_BYTES = 64 * 1024 * 1024
/** A disk is full below the first size, and stays so until it has the second, which refills the reserve. */
const FULL_BELOW_BYTES = 256 * 1024
const FREED_FROM_BYTES = 2 * 1024 * 1024

export interface DatabaseFileOptions {
  readonly folder: string
  readonly schemas: readonly Schema[]
  readonly clock: Clock
  readonly notices: Notices
  readonly sync?: Sync
  readonly freeBytes?: FreeBytes | undefined
}

/**
 * The database on disk: opening it, replacing it when damaged, and remembering whether it holds
 * everything. That memory is the name of an empty file, because a full disk still allows a rename.
 */
export class DatabaseFile {
  readonly #options: DatabaseFileOptions
  readonly #path: string
  readonly #wholeMark: string
  readonly #incompleteMark: string
  readonly #roundMark: RoundMark
  readonly #sync: Sync
  #wentBack = false
  /** This run has had the file open, and has not yet reported its loss. */
  #seen = false

  constructor(options: DatabaseFileOptions) {
    this.#options = options
    this.#path = join(options.folder, DATABASE_NAME)
    this.#wholeMark = join(options.folder, WHOLE_MARK)
    this.#incompleteMark = join(options.folder, 'storage.incomplete')
    this.#roundMark = new RoundMark(options.folder)
    this.#sync = failingOnStall(options.sync ?? syncToDisk, options.clock)
  }

  /** This must be checked, because SQLite goes on writing to a deleted file without an error. */
  get exists(): boolean {
    return existsSync(this.#path)
  }

  /** False if writes failed, or the file was damaged or lost, since `markWhole`. */
  get whole(): boolean {
    return existsSync(this.#wholeMark)
  }

  /** The file lacked writes that had been acknowledged. */
  get wentBack(): boolean {
    return this.#wentBack
  }

  isFull(wasFull = false): boolean {
    const { folder, freeBytes = freeOnDisk } = this.#options
    return existsSync(folder) && freeBytes(folder) < (wasFull ? FREED_FROM_BYTES : FULL_BELOW_BYTES)
  }

  /** Records a round as acknowledged. Call it once the round is on disk, before anyone is told so. */
  acknowledge(round: number): void {
    this.#roundMark.set(round)
  }

  markWhole(): void {
    this.#mark(this.#incompleteMark, this.#wholeMark)
  }

  markIncomplete(): void {
    this.#mark(this.#wholeMark, this.#incompleteMark)
  }

  #mark(from: string, to: string): void {
    try {
      if (existsSync(from)) renameSync(from, to)
      else if (!existsSync(to)) writeFileSync(to, '')
    } catch {
      // A disk that refuses even this will also fail the next start's first write, which shows the trouble.
    }
  }

  /** Returns undefined if the file is damaged and must be replaced. */
  open(): Connection | undefined {
    const size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0
    const used = this.whole || existsSync(this.#incompleteMark)
    const gone = size === 0 && (this.whole || this.#seen)
    if (gone) this.#reportLoss(texts.gone({ path: this.#path }), texts.restore)
    let connection: Connection | undefined
    try {
      connection = this.#connect()
      if (
        size <= CHECK_AT_START_UP_TO_BYTES &&
        connection.db.pragma('quick_check(1)', { simple: true }) !== 'ok'
      )
        throw new HerculesError('SQLITE_CORRUPT', texts.checkFailed)
      if (!used) this.markWhole()
      this.#checkRoundMark(connection, gone)
      this.#seen = true
      return connection
    } catch (error) {
      connection?.close()
      if (isDamage(error)) return undefined
      throw error
    }
  }

  /** Opens what earlier runs recorded, if it can still be read on a disk that takes no writes. */
  openToRead(): Connection | undefined {
    try {
      return Connection.unwritable(this.#path, this.#options.schemas)
    } catch {
      return undefined
    }
  }

  /** Starts a new file from what the damaged one still gives. The old connection must be closed. */
  async replace(): Promise<Connection> {
    this.markIncomplete()
    const kept = setAside(this.#path, this.#options.clock.now())
    let salvaged: Salvaged | undefined
    let connection: Connection | undefined
    try {
      connection = this.#connect()
      this.#checkRoundMark(connection, true)
      salvaged = await salvage(kept, connection.db)
      return connection
    } catch (error) {
      if (connection) return connection
      throw error
    } finally {
      this.#reportLoss(texts.damaged({ kept }), ...outcomeOf(salvaged))
    }
  }

  #connect(): Connection {
    const { schemas } = this.#options
    reuseSpareLog(this.#path, this.isFull(true))
    try {
      return Connection.open(this.#path, schemas, this.#sync)
    } catch (error) {
      if (!isFull(error)) throw error
      return Connection.open(this.#path, schemas, this.#sync, true)
    }
  }

  /** Reports a database that is behind what was acknowledged. After any loss, it runs each schema's `afterLoss`. */
  #checkRoundMark(connection: Connection, lossIsTold: boolean): void {
    const ahead = this.#roundMark.aheadOf(connection.round)
    if (ahead === undefined && !lossIsTold) return
    const acknowledged = ahead ?? connection.round
    if (!lossIsTold && !this.#wentBack) {
      this.#wentBack = true
      this.#reportLoss(texts.wentBack({ path: this.#path, saves: (acknowledged - connection.round) | 0 }))
    }
    connection.write(() => {
      for (const { afterLoss } of this.#options.schemas) if (afterLoss) connection.db.exec(afterLoss)
      connection.round = acknowledged
    })
  }

  #reportLoss(...what: Text[]): void {
    this.#seen = false
    this.markIncomplete()
    const message = joined([...what, texts.checkCard])
    this.#options.notices.announce({ key: 'storage:damaged', severity: 'critical', message })
  }
}

/** Whether the folder's database holds all that was meant to be recorded in it. */
export function isMarkedWhole(folder: string): boolean {
  return existsSync(join(folder, WHOLE_MARK))
}

/** Fails a sync that never returns. While that one still holds its thread, no other is started. */
function failingOnStall(sync: Sync, clock: Clock): Sync {
  let underWay = false
  return async fd => {
    if (underWay) throw new HerculesError('TIMEOUT', texts.stalled)
    underWay = true
    const synced = sync(fd).finally(() => (underWay = false))
    await within(clock, STALL_MS, synced, texts.stalled)
  }
}
