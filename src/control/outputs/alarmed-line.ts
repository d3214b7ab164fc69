import type { Lapse, Lease } from '../../hardware/keeper/lease.ts'
import { textOf } from '../../base/errors.ts'
import type { Notices } from '../../base/notices.ts'
import { texts } from '../texts.ts'
import { deviceText } from '../../base/texts.ts'
import type { Lines } from './lines.ts'
import type { Wiring } from '../../base/profile/profile.ts'

/** The key of an output's alert is this, followed by the output's id. */
export const OUTPUT_TROUBLE = 'output:'

/** One output's line, with its last level and its keeper's lease. It alerts while writes to it fail. */
export class AlarmedLine {
  readonly #id: string
  readonly #lines: Lines
  readonly #notices: Notices
  readonly #safeLevel: number
  readonly #onLapse: () => void
  #level: number
  /** The lease of the present run. */
  #lease: Lease | undefined

  constructor(
    { id, safe }: Wiring,
    { lines, notices }: { lines: Lines; notices: Notices },
    onLapse: () => void,
  ) {
    this.#id = id
    this.#lines = lines
    this.#notices = notices
    this.#onLapse = onLapse
    this.#level = this.#safeLevel = Number(safe)
  }

  get level(): number {
    return this.#level
  }

  /** This is set once the lease has run out, when the keeper makes the line safe without the agent. */
  get lapse(): Lapse | undefined {
    return this.#lease?.lapse
  }

  /** Begins a run of at most `ms`, which the keeper hears of before the pin moves. */
  begin(level: number, ms: number): boolean {
    const before = this.#level
    this.#lease = this.#lines.leaseOf(this.#id)
    this.endIn(ms)
    if (this.change(level)) return true
    // The write may have moved one of the output's several lines before it failed.
    this.#undo(before)
    this.#endLease()
    return false
  }

  /** Moves to another level within a run. */
  change(level: number): boolean {
    const written = this.#write(level)
    // The agent may have been frozen just before that write, which would then have undone the keeper's.
    if (this.lapse) this.#undo(this.#safeLevel)
    return written
  }

  endIn(ms: number): void {
    this.#lease?.hold(ms, this.#onLapse)
  }

  /** Moves to a safe level, which ends any run. */
  rest(level: number): boolean {
    const frozen = this.lapse?.early
    if (!this.#write(level)) return false
    this.#endLease()
    if (frozen) {
      const message = texts.frozen({ output: deviceText({ id: this.#id }) })
      this.#notices.announce({ key: `keeper:frozen:${this.#id}`, severity: 'warning', message })
    }
    return true
  }

  #endLease(): void {
    this.#lease?.rest()
    this.#lease = undefined
  }

  #undo(level: number): void {
    try {
      this.#lines.write(this.#id, level)
    } catch {
      // The write before this one has raised the alert, or the next one will.
    }
  }

  /** Says whether the line took the level. */
  #write(level: number): boolean {
    const key = OUTPUT_TROUBLE + this.#id
    try {
      this.#lines.write(this.#id, level)
    } catch (error) {
      const message = texts.notSwitched({ output: deviceText({ id: this.#id }), error: textOf(error) })
      this.#notices.raise({ key, severity: 'critical', message })
      return false
    }
    this.#level = level
    this.#notices.resolve(key)
    return true
  }
}
