import { closeSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { codeOf } from './errors.ts'

export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8')
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw error
  }
}

/** By default only its owner can read the file. A power cut leaves the old text or the new, never a part. */
export function writeWhole(path: string, text: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.new`
  writeFileSync(draft, text, { mode })
  syncPath(draft)
  renameSync(draft, path)
  syncPath(dirname(path))
}

export function syncPath(path: string): void {
  const fd = openSync(path, 'r')
  try {
    fsyncSync(fd)
  } finally {
    closeSync(fd)
  }
}
