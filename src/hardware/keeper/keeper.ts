import { Backoff } from '../../base/backoff.ts'
import type { Cancel, Clock } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import type { Notices } from '../../base/notices.ts'
import { packagePath } from '../../base/package.ts'
import type { OutsideWrite } from '../board/board.ts'
import { KeeperProcess, type KeptLine } from './keeper-process.ts'
import { Lease, type LineKeeper } from './lease.ts'
import { Reports } from './reports.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from '../texts.ts'

const MISSING = 'keeper:missing'
const REPLACED = 'keeper:replaced'

/**
 * Keeps a keeper process running for as long as there are lines. A descriptor can be shared only when a
 * process starts, so every change of the lines starts a new one, before the old one is ended.
 */
export class Keeper implements LineKeeper {
  readonly #clock: Clock
  readonly #program: string
  readonly #lines = new Set<KeptLine>()
  readonly #backoff = new Backoff(20, MINUTE)
  #nextId = 0
  #outdated = false
  #process: KeeperProcess | undefined
  #reports: Reports | undefined
  #lostAt = -Infinity
  #cancelRetry: Cancel = () => {}
  #notices: Notices | undefined
  /** Why there is no keeper. */
  #failure: Text | undefined

  /** The clock must be the system's, which the process reads too. */
  constructor(clock: Clock, program = packagePath('dist/hercules-keeper')) {
    this.#clock = clock
    this.#program = program
  }

  /** Sets where alerts go. It comes late, as lines are claimed before the store is open. */
  alertThrough(notices: Notices): void {
    this.#notices = notices
    this.#setFailure(this.#failure)
  }

  lease(): Lease {
    return new Lease(this, this.#clock)
  }

  add(safeWrite: OutsideWrite): KeptLine {
    const line = { id: this.#nextId++, safeWrite, due: Infinity }
    this.#lines.add(line)
    this.#outdated = true
    return line
  }

  remove(line: KeptLine): void {
    if (this.#lines.delete(line)) this.#outdated = true
  }

  /** Puts the lines that were added and removed into effect. */
  update(): void {
    if (this.#outdated) this.#replaceProcess()
  }

  setDue(line: KeptLine, due: number): void {
    this.update()
    line.due = due
    this.#process?.tell(line)
  }

  madeSafeAt({ id }: KeptLine): number {
    return this.#reports?.madeSafeAt(id) ?? 0
  }

  #replaceProcess(): void {
    const old = this.#process
    this.#outdated = false
    this.#cancelRetry()
    this.#process = this.#lines.size > 0 ? this.#startProcess() : undefined
    old?.end()
    if (this.#lines.size > 0) return
    this.#reports?.close()
    this.#reports = undefined
  }

  #startProcess(): KeeperProcess | undefined {
    this.#reports ??= new Reports()
    try {
      return new KeeperProcess({
        program: this.#program,
        lines: [...this.#lines],
        reports: this.#reports.descriptor,
        clock: this.#clock,
        onWorking: () => this.#setFailure(undefined),
        onLost: (cause, hadWorked) => this.#lose(cause, hadWorked),
      })
    } catch (error) {
      this.#lose(messageOf(error), false)
      return undefined
    }
  }

  #lose(cause: Text, hadWorked: boolean): void {
    const now = this.#clock.monotonic()
    if (hadWorked && now - this.#lostAt > MINUTE) this.#backoff.reset()
    this.#lostAt = now
    this.#cancelRetry = this.#clock.after(this.#backoff.next(), () => this.#replaceProcess())
    if (!hadWorked) return this.#setFailure(cause)
    this.#notices?.announce({ key: REPLACED, severity: 'warning', message: texts.keeperLost({ cause }) })
  }

  #setFailure(cause: Text | undefined): void {
    this.#failure = cause
    if (cause === undefined) return this.#notices?.resolve(MISSING)
    this.#notices?.raise({ key: MISSING, severity: 'critical', message: texts.noKeeper({ cause }) })
  }
}
