/** A data folder as commands see it from outside, whether or not an agent is running on it. */
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Database } from 'better-sqlite3'
import { codeOf, HerculesError, messageOf } from '../base/errors.ts'
import type { Notices } from '../base/notices.ts'
import { Connection, isDamage } from '../base/store/connection.ts'
import { DATABASE_NAME } from '../base/store/database-file.ts'
import { lockFolder } from '../base/store/lock.ts'
import type { Reader } from '../base/store/store.ts'
import { schemasOf } from '../host/schemas.ts'
import { MODULES } from './load-profile.ts'

export const LOCK_FILE = 'lock'

/** Commands discard notices, since they report failures themselves and have nobody to alert. */
export const unheardNotices: Notices = { raise() {}, resolve() {}, withdraw() {}, announce() {} }

/** Tries the folder's lock and releases it at once, so that the check never keeps an agent from starting. */
export function isInUse(folder: string): boolean {
  if (!existsSync(join(folder, LOCK_FILE))) return false
  try {
    lockFolder(folder)()
    return false
  } catch (error) {
    if (codeOf(error) === 'DATA_IN_USE') return true
    throw error
  }
}

/** Opens the database read-only for `use`, and turns SQLite's errors into clear messages. */
export async function readDatabase<Result>(
  folder: string,
  use: (reader: Reader, db: Database) => Result | Promise<Result>,
): Promise<Result> {
  const file = join(folder, DATABASE_NAME)
  needDatabase(file)
  let connection: Connection | undefined
  try {
    connection = Connection.readOnly(file)
    if (isTooNew(connection.db)) {
      const message = `${file} was written by a newer Hercules Edge. Install that version.`
      throw new HerculesError('DATA_TOO_NEW', message)
    }
    return await use(readerOf(connection), connection.db)
  } catch (error) {
    if (isDamage(error)) throw damaged(file, messageOf(error))
    if (codeOf(error) === 'SQLITE_BUSY') {
      const message = `${file} is locked, as it is by an agent that started on a full disk. Free 2 MB and wait a minute.`
      throw new HerculesError('DATA_IN_USE', message)
    }
    throw /^SQLITE_(CANTOPEN|READONLY)/.test(codeOf(error) ?? '') ? unreadable(file, error) : error
  } finally {
    connection?.close()
  }
}

export function closing<Result>(db: Database, use: (db: Database) => Result): Result {
  try {
    return use(db)
  } finally {
    db.close()
  }
}

/** The number of migrations that each service's tables have had. */
export function servicesIn(db: Database): Map<string, number> {
  const hasTable = db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'").get()
  const sql = 'SELECT service, version FROM migrations'
  return new Map(hasTable ? db.prepare<[], [string, number]>(sql).raw().all() : [])
}

export function isTooNew(db: Database): boolean {
  const versions = servicesIn(db)
  return schemasOf('agent', MODULES).some(
    ({ service, migrations }) => (versions.get(service) ?? 0) > migrations.length,
  )
}

/** Reads every page and index, and fails as SQLite does when a query meets damage. */
export function checkIntegrity(db: Database): void {
  const verdict = String(db.pragma('integrity_check(1)', { simple: true }))
  if (verdict !== 'ok') throw new HerculesError('SQLITE_CORRUPT', verdict.split('\n').at(-1) ?? '')
}

function needDatabase(file: string): void {
  try {
    if (statSync(file).size > 0) return
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw unreadable(file, error)
  }
  const fix = 'Give --data the folder that the agent uses, or add --simulate for a simulated one.'
  throw new HerculesError('NO_DATA', `There is no database at ${file}. ${fix}`)
}

function readerOf(connection: Connection): Reader {
  return {
    get: <Row>(sql: string, ...values: unknown[]) => connection.statement(sql).get(...values) as Row,
    all: <Row>(sql: string, ...values: unknown[]) => connection.statement(sql).all(...values) as Row[],
  }
}

function damaged(file: string, reason: string): HerculesError {
  const fix =
    'Restore a backup, or restart the agent, which copies what it can out of a file that it finds damaged. ' +
    'Then check the SD card and the power supply.'
  return new HerculesError('DATA_DAMAGED', `${file} is damaged (${reason}). ${fix}`)
}

function unreadable(file: string, error: unknown): HerculesError {
  const fix = 'Run this as the user that runs the agent, or with sudo.'
  return new HerculesError('BAD_DATA_FOLDER', `Cannot read ${file} (${codeOf(error)}). ${fix}`)
}
