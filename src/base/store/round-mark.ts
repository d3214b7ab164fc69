import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** The number has a fixed length, so that the file is written over in place and needs no new room. */
const DIGITS = 11

/**
 * The number of the last round of writes that was acknowledged, kept outside the database. SQLite takes a damaged
 * log for a shorter one, so only this can tell that records are missing. It is written after the round's sync and
 * has no sync of its own: a power cut can leave it behind the database, but never ahead.
 */
export class RoundMark {
  readonly #path: string

  constructor(folder: string) {
    this.#path = join(folder, 'storage.round')
  }

  /** The marked round, if a database at `round` has not reached it. Rounds wrap around as 32-bit numbers. */
  aheadOf(round: number): number | undefined {
    try {
      const text = readFileSync(this.#path, 'latin1')
      return /^ *-?\d+$/.test(text) && ((Number(text) - round) | 0) > 0 ? Number(text) | 0 : undefined
    } catch {
      return undefined
    }
  }

  set(round: number): void {
    try {
      writeFileSync(this.#path, String(round).padStart(DIGITS), { flag: existsSync(this.#path) ? 'r+' : 'w' })
    } catch {
      // A failure is ignored: an old mark is safe, and the database's own writes will show the trouble.
    }
  }
}
