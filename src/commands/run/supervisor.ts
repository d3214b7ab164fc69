/** What a service tells systemd (sd_notify), and how it knows that it is watched. */
import { optionalModule } from '../../hardware/board/linux/failures.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'

/** The watchdog is fed this often so that a stall can last nearly its whole period before a restart. */
const FEEDS_PER_PERIOD = 7
/** The period is longer at start-up, as loading the server can block a slow machine for many seconds. */
const STARTING_PERIOD_MS = MINUTE

export type Notify = (message: string) => void

/** The agent and `doctor` give this warning when real outputs run without a supervisor. */
export const UNSUPERVISED =
  'Nothing supervises this agent: if it is killed or hangs, nothing starts it again, and its rules stop. ' +
  'Run it as the hercules-edge service (docs/reference/installation.md).'

export class Supervisor {
  readonly #notify: Notify
  readonly #clock: Clock
  readonly #periodMs: number | undefined
  #stopFeeding: Cancel = () => {}

  /** Without systemd, this returns a supervisor that does nothing, and loads no native code. */
  static async of(env: Environment, clock: Clock): Promise<Supervisor> {
    const { NOTIFY_SOCKET: socket, WATCHDOG_USEC: period, WATCHDOG_PID: pid = String(process.pid) } = env
    if (!socket) return new Supervisor(() => {}, clock)
    const { notifier } = await optionalModule(
      'koffi',
      'Reporting to systemd',
      import('./supervisor-socket.ts'),
    )
    const watched = Number(period) > 0 && Number(pid) === process.pid
    return new Supervisor(notifier(socket), clock, watched ? Number(period) / 1000 : undefined)
  }

  constructor(notify: Notify, clock: Clock, periodMs?: number) {
    this.#notify = notify
    this.#clock = clock
    this.#periodMs = periodMs
  }

  /** Whether a hang would be noticed. */
  get watching(): boolean {
    return this.#periodMs !== undefined
  }

  /** Starts the watchdog early: systemd would wait for readiness, but rules can switch outputs before it. */
  guarding(): void {
    if (this.#periodMs !== undefined) this.#watch(Math.max(this.#periodMs, STARTING_PERIOD_MS))
  }

  ready(): void {
    if (this.#periodMs !== undefined) this.#watch(this.#periodMs)
    this.#notify('READY=1')
  }

  stopping(): void {
    this.stopFeeding()
    this.#notify('STOPPING=1')
  }

  stopFeeding(): void {
    this.#stopFeeding()
  }

  /** Feeds the watchdog from the clock that ends the guard's runs, so a stall of one is a stall of both. */
  #watch(periodMs: number): void {
    this.stopFeeding()
    this.#notify(`WATCHDOG_USEC=${Math.round(periodMs * 1000)}\nWATCHDOG=1`)
    this.#stopFeeding = every(this.#clock, periodMs / FEEDS_PER_PERIOD, () => this.#notify('WATCHDOG=1'))
  }
}
