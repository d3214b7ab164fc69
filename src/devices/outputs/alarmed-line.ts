import { messageOf } from '../../runtime/errors.ts'
import type { Notices } from '../../runtime/notices.ts'
import type { Lines, Wiring } from './lines.ts'

/** With the output's id, the key of its alert. */
export const OUTPUT_TROUBLE = 'output:'

/** One output's line: the level that it last took, and an alert for as long as it takes none. */
export class AlarmedLine {
  readonly #id: string
  readonly #lines: Lines
  readonly #notices: Notices
  #level: number

  constructor({ id, safe }: Wiring, { lines, notices }: { lines: Lines; notices: Notices }) {
    this.#id = id
    this.#lines = lines
    this.#notices = notices
    this.#level = Number(safe)
  }

  get level(): number {
    return this.#level
  }

  /** Says whether the line took the level. */
  write(level: number): boolean {
    const key = OUTPUT_TROUBLE + this.#id
    try {
      this.#lines.write(this.#id, level)
    } catch (error) {
      const message = `${this.#id} could not be switched: ${messageOf(error)} Check it by hand.`
      this.#notices.raise({ key, severity: 'critical', message })
      return false
    }
    this.#level = level
    this.#notices.resolve(key)
    return true
  }
}
