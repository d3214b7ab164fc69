import { type Cancel, type Clock, every } from '../../base/clock.ts'
import type { Board, OutputLine, OutsideWrite, PwmLine } from '../board/board.ts'
import type { KeptLine } from './keeper-process.ts'

const RENEW_EVERY_MS = 2000
/** The longest that a run outlasts a frozen agent. */
const LEASE_MS = 18_000
/** The keeper waits this much longer, so that an agent which is well always ends its runs itself. */
const GRACE_MS = 100

export interface LineKeeper {
  add(safeWrite: OutsideWrite): KeptLine
  remove(line: KeptLine): void
  setDue(line: KeptLine, due: number): void
  madeSafeAt(line: KeptLine): number
}

/** A run is over, and the agent has not ended it yet. */
export interface Lapse {
  /** The run had time left, but the agent stopped renewing its lease. */
  readonly early: boolean
  /** How long ago the keeper made the output safe, or 0 if it has not. */
  readonly agoMs: number
}

interface LeasedRun {
  readonly since: number
  readonly stopRenewing: Cancel
  deadline: number
  expiry: number
}

/** One output's permission to be away from safe. Unless it is renewed in time, it runs out for good. */
export class Lease {
  readonly #keeper: LineKeeper
  readonly #clock: Clock
  /** Each line maps to the function that closes it. */
  readonly #lines = new Map<KeptLine, () => void>()
  #run: LeasedRun | undefined

  constructor(keeper: LineKeeper, clock: Clock) {
    this.#keeper = keeper
    this.#clock = clock
  }

  get lapse(): Lapse | undefined {
    const run = this.#run
    if (!run || this.#lines.size === 0) return undefined
    const safeAt = Math.min(...[...this.#lines.keys()].map(line => this.#keeper.madeSafeAt(line)))
    const now = this.#clock.monotonic()
    if (safeAt > run.since) return { early: safeAt < run.deadline, agoMs: now - safeAt }
    return now < run.expiry ? undefined : { early: run.expiry < run.deadline, agoMs: 0 }
  }

  /** The board to give the output's driver. The lines that it claims there come under this lease. */
  covering(board: Board): Board {
    return {
      simulated: board.simulated,
      files: board.files,
      output: async (gpio, level) => this.#cover(await board.output(gpio, level)),
      pwm: async options => this.#cover(await board.pwm(options)),
      input: (gpio, options) => board.input(gpio, options),
      i2c: (bus, address) => board.i2c(bus, address),
      serial: options => board.serial(options),
      close: () => board.close(),
    }
  }

  /** Begins a run that ends in `ms`, or moves the end of the present one. `onLapse` is called once at most. */
  hold(ms: number, onLapse: () => void): void {
    if (this.lapse) return
    const now = this.#clock.monotonic()
    const run = (this.#run ??= {
      since: now,
      deadline: now,
      expiry: now,
      stopRenewing: every(this.#clock, RENEW_EVERY_MS, () => {
        if (!this.lapse) return this.#renew(run)
        run.stopRenewing()
        onLapse()
      }),
    })
    run.deadline = now + ms
    this.#renew(run)
  }

  /** Ends the run, once the output is safe again. */
  rest(): void {
    if (!this.#run) return
    this.#run.stopRenewing()
    this.#run = undefined
    this.#setDue(Infinity)
  }

  /** Closes whatever lines the driver has left open, as one that fails halfway does. */
  close(): void {
    for (const close of this.#lines.values()) close()
    this.rest()
  }

  #renew(run: LeasedRun): void {
    run.expiry = Math.min(run.deadline, this.#clock.monotonic() + LEASE_MS)
    this.#setDue(run.expiry + GRACE_MS)
  }

  #setDue(due: number): void {
    for (const line of this.#lines.keys()) this.#keeper.setDue(line, due)
  }

  #cover<Line extends OutputLine | PwmLine>(line: Line): Line {
    if (!line.safeWrite) return line
    const kept = this.#keeper.add(line.safeWrite)
    const close = (): void => {
      this.#lines.delete(kept)
      this.#keeper.remove(kept)
      line.close()
    }
    this.#lines.set(kept, close)
    return { ...line, close }
  }
}
