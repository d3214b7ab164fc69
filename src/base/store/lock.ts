import { spawnSync } from 'node:child_process'
import { closeSync, existsSync, openSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { Cancel } from '../clock.ts'
import { codeOf, HerculesError } from '../errors.ts'
import { isDamage, isDiskTrouble } from './connection.ts'

const TAKEN = 75

/** Keeps a second process out of a data folder. Both locks go away with the process, however that ends. */
export function lockFolder(folder: string): Cancel {
  const unlockFolder = lockFolderItself(folder)
  try {
    const unlockFile = lockFile(folder)
    return () => {
      unlockFile()
      unlockFolder()
    }
  } catch (error) {
    unlockFolder()
    throw error
  }
}

/**
 * This lock holds when the file is deleted or cannot be written, but needs `flock`, as on Linux. The lock
 * belongs to our descriptor, so it outlasts the `flock` program.
 */
function lockFolderItself(folder: string): Cancel {
  if (process.platform !== 'linux' || !existsSync(folder)) return () => {}
  let descriptor: number | undefined = openSync(folder, 'r')
  const unlock = (): void => {
    if (descriptor !== undefined) closeSync(descriptor)
    descriptor = undefined
  }
  const args = ['--nonblock', `--conflict-exit-code=${TAKEN}`, '0']
  if (spawnSync('flock', args, { stdio: [descriptor, 'ignore', 'ignore'] }).status !== TAKEN) return unlock
  unlock()
  throw inUse(folder)
}

/** SQLite's lock on an empty file works everywhere, and needs no disk space. */
function lockFile(folder: string): Cancel {
  const file = join(folder, 'lock')
  try {
    try {
      return lockDatabase(file)
    } catch (error) {
      if (!isDamage(error)) throw error
      // The file is emptied in place, since a new file would not be the one that a rival has open.
      truncateSync(file)
      return lockDatabase(file)
    }
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') throw inUse(folder)
    // The agent goes on without this lock, since a failing SD card must not keep the rules from running.
    if (isDiskTrouble(error) || isDamage(error)) return () => {}
    throw error
  }
}

function lockDatabase(file: string): Cancel {
  const db = new Sqlite(file, { timeout: 0 })
  try {
    db.pragma('journal_mode = MEMORY')
    db.exec('BEGIN EXCLUSIVE')
    return () => db.close()
  } catch (error) {
    db.close()
    throw error
  }
}

function inUse(folder: string): HerculesError {
  const message = `Another Hercules Edge is using ${folder}. Stop it, or choose another folder with --data.`
  return new HerculesError('DATA_IN_USE', message)
}
