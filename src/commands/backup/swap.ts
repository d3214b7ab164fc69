/**
 * Puts a restored folder's files in the place of the present ones. The data folder itself cannot be renamed:
 * it holds the lock, and may be a mount point. So the name of the folder with the new files says how far the
 * swap has come, and whoever next holds the lock carries on from there.
 */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { syncPath } from '../../base/files.ts'
import { KEPT_PREFIX, RESTORING_FOLDER, staysInPlace } from './contents.ts'

/** `draft` is being written; at `ready` the old files move to `old`; at `incoming` the new ones move in. */
function stage(folder: string, name: 'draft' | 'ready' | 'incoming' | 'old'): string {
  return join(folder, RESTORING_FOLDER, name)
}

/** Makes an empty folder for the new files. It has no effect on the data until `commitDraft`. */
export function startDraft(folder: string): string {
  const draft = stage(folder, 'draft')
  for (const path of [draft, stage(folder, 'old')]) mkdirSync(path, { recursive: true, mode: 0o700 })
  return draft
}

/** Commits the restore: after a crash, the old data is used before this point and the new data after it. */
export function commitDraft(folder: string): void {
  advance(folder, stage(folder, 'draft'), stage(folder, 'ready'))
  syncPath(folder)
}

/**
 * Completes a committed restore and discards any other. Call it with the lock held, before reading the folder.
 * Gives the folder where the old files are now kept, if there were any.
 */
export function finishRestore(folder: string, now: number): string | undefined {
  if (!existsSync(join(folder, RESTORING_FOLDER))) return undefined
  const [ready, incoming, old] = [stage(folder, 'ready'), stage(folder, 'incoming'), stage(folder, 'old')]
  if (existsSync(ready)) {
    moveEntries(folder, old)
    advance(folder, ready, incoming)
  }
  if (existsSync(incoming)) moveEntries(incoming, folder)
  const kept = existsSync(old) && readdirSync(old).length > 0 ? keptName(folder, now) : undefined
  if (kept) advance(folder, old, kept)
  rmSync(join(folder, RESTORING_FOLDER), { recursive: true })
  syncPath(folder)
  return kept
}

function advance(folder: string, from: string, to: string): void {
  renameSync(from, to)
  syncPath(join(folder, RESTORING_FOLDER))
}

function moveEntries(from: string, to: string): void {
  for (const name of readdirSync(from)) if (!staysInPlace(name)) renameSync(join(from, name), join(to, name))
  syncPath(to)
  syncPath(from)
}

function keptName(folder: string, now: number): string {
  const first = join(folder, KEPT_PREFIX + new Date(now).toISOString().replace(/[-:]|\.\d+/g, ''))
  let kept = first
  for (let n = 2; existsSync(kept); n++) kept = `${first}-${n}`
  return kept
}
