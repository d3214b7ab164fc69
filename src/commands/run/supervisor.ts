/** What a service tells systemd (sd_notify), and how it knows that it is watched. */
import { optionalModule } from '../../hardware/board/linux/failures.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'

/** So many that nearly the whole of the watchdog's time is left for a stall. */
const FEEDS_PER_PERIOD = 7
/** Loading the server holds the event loop, for many seconds on a slow machine. */
const STARTING_PERIOD_MS = MINUTE

export type Notify = (message: string) => void

/** The agent and doctor say this of real outputs that nothing watches over. */
export const UNSUPERVISED =
  'Nothing supervises this agent: if it is killed or hangs, nothing starts it again, and its rules stop. ' +
  'Run it as the hercules-edge service (docs/reference/installation.md).'

export class Supervisor {
  readonly #notify: Notify
  readonly #clock: Clock
  readonly #periodMs: number | undefined
  #stopFeeding: Cancel = () => {}

  /** With no systemd to tell, the result does nothing and has loaded nothing. */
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

  /** Rules can switch outputs before the agent is ready, and by itself systemd watches only from then on. */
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

  /** The feeds are timers of the clock that ends the guard's runs: whatever holds up one holds up the other. */
  #watch(periodMs: number): void {
    this.stopFeeding()
    this.#notify(`WATCHDOG_USEC=${Math.round(periodMs * 1000)}\nWATCHDOG=1`)
    this.#stopFeeding = every(this.#clock, periodMs / FEEDS_PER_PERIOD, () => this.#notify('WATCHDOG=1'))
  }
}
