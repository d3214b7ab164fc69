import { readdirSync, readFileSync } from 'node:fs'
import type { Clock } from '../../../base/clock.ts'
import { codeOf } from '../../../base/errors.ts'

/** The machine whose hardware is driven. */
export interface Host {
  readonly platform: NodeJS.Platform
  /** The folders that are `/dev` and `/sys` on a real machine. */
  readonly dev: string
  readonly sys: string
  readonly clock: Clock
}

/** The names in a folder that match `pattern`; none if there is no such folder. */
export function namesIn(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder).filter(name => pattern.test(name))
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return []
    throw error
  }
}

/** The read is synchronous, so use it only for attributes that the kernel answers from memory. */
export function readAttribute(path: string): string {
  return readFileSync(path, 'utf8').trim()
}
