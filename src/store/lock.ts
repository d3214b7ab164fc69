import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { Cancel } from '../runtime/clock.ts'
import { codeOf, HerculesError } from '../runtime/errors.ts'
import { isDamage, isDiskTrouble } from './connection.ts'

/**
 * Keeps a second process out of a data folder. SQLite's lock on an empty file works everywhere, needs no
 * disk space, and goes away with the process however that ends.
 */
export function lockFolder(folder: string): Cancel {
  let db: Sqlite.Database | undefined
  try {
    db = new Sqlite(join(folder, 'lock'), { timeout: 0 })
    db.pragma('journal_mode = MEMORY')
    db.exec('BEGIN EXCLUSIVE')
  } catch (error) {
    db?.close()
    if (codeOf(error) === 'SQLITE_BUSY') {
      throw new HerculesError(
        'DATA_IN_USE',
        `Another Hercules Edge is using ${folder}. Stop it, or choose another folder with --data.`,
      )
    }
    // A failing card must not keep the rules from running.
    if (!isDiskTrouble(error) && !isDamage(error)) throw error
  }
  return () => db?.close()
}
