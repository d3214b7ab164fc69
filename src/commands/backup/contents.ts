/** Decides which files of a data folder are state. Any not named here is, so new modules need no change. */
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { DATABASE_NAME } from '../../base/store/database-file.ts'
import { KEPT_COPY_FILE } from '../run/fallback/kept-copy.ts'
import { LOCK_FILE } from '../stored-data.ts'

export const RESTORING_FOLDER = 'restoring'
export const KEPT_PREFIX = 'before-restore-'

/** Whether the entry belongs to this machine or to a restore, and so is neither saved nor replaced. */
export function staysInPlace(name: string): boolean {
  return (
    [LOCK_FILE, KEPT_COPY_FILE, 'board', 'lost+found', RESTORING_FOLDER].includes(name) ||
    name.startsWith(KEPT_PREFIX)
  )
}

/** `path` is relative to the folder, with slashes. The database is saved by other means. */
export function isStateFile(path: string): boolean {
  // Some file systems ignore letter case.
  const [top = ''] = path.toLowerCase().split('/')
  const isMarkOrDraft = /^storage\.(whole|incomplete|round)$|\.new$/.test(top)
  return !(staysInPlace(top) || top.startsWith(DATABASE_NAME) || isMarkOrDraft)
}

export interface Contents {
  readonly files: readonly string[]
  /** Links, sockets and the like are left out, because what they lead to is not part of the folder. */
  readonly leftOut: readonly string[]
}

export function contentsOf(folder: string): Contents {
  const files: string[] = []
  const leftOut: string[] = []
  const visit = (prefix: string): void => {
    for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name
      if (!isStateFile(path)) continue
      if (entry.isDirectory()) visit(`${path}/`)
      else (entry.isFile() ? files : leftOut).push(path)
    }
  }
  visit('')
  return { files: files.sort(), leftOut: leftOut.sort() }
}
