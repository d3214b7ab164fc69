import type { Lapse, Lease } from '../../hardware/keeper/lease.ts'
import { textOf } from '../../base/errors.ts'
import type { Notices } from '../../base/notices.ts'
import { texts } from '../texts.ts'
import { deviceText } from '../../base/texts.ts'
import type { Lines } from './lines.ts'
import type { Wiring } from '../../base/profile/profile.ts'

/** `status` and `help` describe only the present, so a past tense is not understood. */
export const OUTPUT_TROUBLE = 'output:'

/** Makes a tool for each kind of entity that takes commands. Rights are granted as for outputs. */
export class AlarmedLine {
  readonly #id: string
  readonly #lines: Lines
  readonly #notices: Notices
  readonly #safeLevel: number
  readonly #onLapse: () => void
  #level: number
  /** The command is checked first, so that the owner is never asked to approve what would be refused. */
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

  /** Set when the present run has run out at the keeper, which makes it safe without the agent. */
  get lapse(): Lapse | undefined {
    return this.#lease?.lapse
  }

  /** `change` means how often an input switched, how much a meter counted, or how another value moved. */
  begin(level: number, ms: number): boolean {
    const before = this.#level
    this.#lease = this.#lines.leaseOf(this.#id)
    this.endIn(ms)
    if (this.change(level)) return true
    // It may have moved one of the output's several lines before it failed.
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

  /** "When is the pump on?" asks for a timetable, which the history cannot give. */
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
      // The log records only switching, so it cannot say why an output did not switch in the past.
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
