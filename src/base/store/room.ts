/** Disk space. Files hold on to the room that they need, since another program can take any that is freed. */
import { fstatSync, statfsSync, writeSync } from 'node:fs'
import { codeOf, HerculesError } from '../errors.ts'
import { texts } from './texts.ts'

/** The bytes that this process may still write in a folder. Tests pass one that runs out. */
export type FreeBytes = (folder: string) => number

/** Linux caches a larger write in larger pieces, and a later small write dirties the whole of one. */
const ZEROS_AT_ONCE = 4096

export const freeOnDisk: FreeBytes = folder => {
  const { blocks, bfree, bavail, bsize } = statfsSync(folder)
  // Some file systems have no size to report.
  return blocks === 0 ? Infinity : (process.getuid?.() === 0 ? bfree : bavail) * bsize
}

export function isFull(error: unknown): boolean {
  return /^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)$/.test(codeOf(error) ?? '')
}

export function diskFull(): HerculesError {
  return new HerculesError('ENOSPC', texts.diskFull)
}

/** Lengthens a file to `bytes`. Only writing takes the room: a file that is merely made longer has holes. */
export function growTo(fd: number, bytes: number): void {
  writeZeros(fd, fstatSync(fd).size, bytes)
}

export function writeZeros(fd: number, from: number, to: number): void {
  if (from >= to) return
  const zeros = Buffer.alloc(Math.min(ZEROS_AT_ONCE, to - from))
  for (let at = from; at < to;) at += writeSync(fd, zeros, 0, Math.min(zeros.length, to - at), at)
}
