/**
 * SQLite deletes its log on closing, and a disk that fills meanwhile has no room for the next one. So the file
 * lives on under a second name, emptied, and becomes the log of the next start.
 */
import {
  closeSync,
  existsSync,
  fdatasyncSync,
  fstatSync,
  linkSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { writeZeros } from './room.ts'

/** A log whose header is zeroed counts as empty, whatever follows. */
const HEADER_BYTES = 32

/** Runs `close`, which may delete the log of `database`, and keeps the room that the log had. */
export function closeKeepingLog(database: string, close: () => void): void {
  const [log, spare] = namesOf(database)
  ifPossible(() => linkSync(log, spare))
  close()
  ifPossible(() => {
    // A log that SQLite left in place is still needed.
    if (existsSync(log)) rmSync(spare)
    else withFile(spare, fd => writeZeros(fd, 0, fstatSync(fd).size))
  })
}

/** Call this before opening. A reader may have an empty log open, so only a full disk replaces that. */
export function reuseSpareLog(database: string, diskIsFull: boolean): void {
  const [log, spare] = namesOf(database)
  if (!existsSync(spare)) return
  const size = statSync(log, { throwIfNoEntry: false })?.size
  if (size !== undefined && !(size === 0 && diskIsFull)) return rmSync(spare)
  withFile(spare, fd => {
    writeZeros(fd, 0, HEADER_BYTES)
    fdatasyncSync(fd)
  })
  renameSync(spare, log)
}

function namesOf(database: string): [log: string, spare: string] {
  return [`${database}-wal`, `${database}-spare`]
}

function withFile(path: string, use: (fd: number) => void): void {
  const fd = openSync(path, 'r+')
  try {
    use(fd)
  } finally {
    closeSync(fd)
  }
}

function ifPossible(step: () => void): void {
  try {
    step()
  } catch {
    // A failure is harmless, because without a spare SQLite makes a new log.
  }
}
