import type { OutputConfig } from '../../profile/profile.ts'
import { type Cancel, type Clock, within } from '../../runtime/clock.ts'
import { formatDuration } from '../../runtime/duration.ts'
import { messageOf } from '../../runtime/errors.ts'
import type { Notices } from '../../runtime/notices.ts'
import type { Timeline } from '../../store/timeline.ts'
import type { Action, Cause, Command, OutputState, StopCode } from '../action.ts'
import type { ActionLog } from './action-log.ts'
import type { Ledger } from './ledger.ts'
import { afterRun, allowanceAt, type Refusal, refusalToLeaveSafe, shortestRun, type Usage } from './limits.ts'
import type { Lines } from './lines.ts'

/** An "on" that the card has held up for this long is no longer what was asked for. */
const GRANT_WAIT_MS = 10_000
const RETRY_SAFE_MS = 1000

export interface OutputServices {
  readonly lines: Lines
  readonly ledger: Ledger
  readonly actionLog: ActionLog
  readonly timeline: Timeline
  readonly clock: Clock
  readonly notices: Notices
  /** Why this output may not leave safe for reasons outside itself, such as an interlock. */
  readonly obstacle: (output: OutputConfig) => Refusal | undefined
}

/** How long a run lasts from its start, and why it will end. */
interface Term {
  readonly ms: number
  readonly code: StopCode
}

/** A stay away from the safe state. */
interface Run {
  readonly start: number
  readonly term: Term
  readonly cancelTimer: Cancel
}

type Outcome = Partial<Action> & Pick<Action, 'outcome'>

/** One output and its limits. It is either at its safe state or on a run that a recorded grant covers. */
export class GuardedOutput {
  readonly #services: OutputServices
  #config: OutputConfig
  #level: number
  #run: Run | undefined
  /** Commands to leave safe go one at a time. */
  #queue: Promise<unknown> = Promise.resolve()
  /** Counts moves to safe: a command that waited through one is cancelled. */
  #returns = 0
  #stuck = false

  constructor(config: OutputConfig, services: OutputServices) {
    this.#services = services
    this.#config = config
    this.#level = Number(config.safe)
    this.#settleInterruptedRun()
  }

  get config(): OutputConfig {
    return this.#config
  }

  get state(): OutputState {
    const run = this.#run
    const leftMs = run && finite(Math.max(0, run.start + run.term.ms - this.#now()))
    return { on: this.#level > 0, level: this.#config.dimmable ? this.#level : undefined, leftMs }
  }

  /** How long the present run has lasted. */
  get awayMs(): number | undefined {
    return this.#run && this.#now() - this.#run.start
  }

  wouldRefuse(on: boolean): Refusal | undefined {
    if (on === this.#config.safe) {
      const left = shortestRun(this.#config) - (this.awayMs ?? Infinity)
      return left > 0 ? { code: 'MIN_OFF', retryInMs: Math.ceil(left) } : undefined
    }
    const obstacle = this.#services.obstacle(this.#config)
    return obstacle ?? (this.#run ? undefined : refusalToLeaveSafe(this.#config, this.#usage(), this.#now()))
  }

  set(command: Command, cause: Cause): Promise<Action> {
    if (command.on === this.#config.safe) {
      const refusal = this.wouldRefuse(command.on)
      return this.#log(command, cause, refusal ? refused(refusal) : this.#returnToSafe(command.level))
    }
    const returns = this.#returns
    // The next command waits for this one's move, but not for its line in the log.
    const moved = this.#queue.then(() => this.#leaveSafe(command, cause, returns))
    this.#queue = moved
    return moved.then(({ logged }) => logged)
  }

  /** The guard's own move to safe, which nothing refuses. */
  stop(code: StopCode, reason: string): void {
    this.#returns++
    if (!this.#run) return
    const outcome = this.#returnToSafe()
    const failedAgain = outcome.outcome === 'refused' && this.#stuck
    this.#stuck = outcome.outcome === 'refused'
    if (!failedAgain) void this.#log({ on: this.#config.safe }, { by: 'guard', reason }, { code, ...outcome })
  }

  /** New limits bind the present run at once, but never lengthen it. */
  configure(config: OutputConfig): void {
    this.#config = config
    const run = this.#run
    if (!run) return
    const term = this.#termOf(run.start, run.term.ms)
    if (term.ms < run.term.ms) this.#arm(run.start, term)
  }

  /** With no record to trust, the output may have stopped just now. */
  restFromNow(): void {
    const usage = this.#usage()
    const rest = { since: this.#now(), forced: usage.rest?.forced ?? false }
    void this.#services.ledger.put(this.#config.id, { usage: { ...usage, rest } })
  }

  async #leaveSafe(command: Command, cause: Cause, returns: number): Promise<{ logged: Promise<Action> }> {
    const { ledger, clock } = this.#services
    const { id } = this.#config
    const check = (): Refusal | undefined =>
      returns === this.#returns ? this.wouldRefuse(command.on) : { code: 'CANCELLED' }
    let refusal = check()
    if (refusal) return { logged: this.#log(command, cause, refused(refusal)) }

    const start = this.#run?.start ?? this.#now()
    const term = this.#termOf(start, (this.awayMs ?? 0) + (command.forMs ?? Infinity))
    const before = ledger.get(id)
    if (term.ms > (this.#run?.term.ms ?? 0)) {
      const grant = { start, ms: finite(term.ms), forced: term.code !== 'TIME_UP', cause }
      const recorded = within(
        clock,
        GRANT_WAIT_MS,
        ledger.put(id, { ...before, grant }),
        'The card is stalled.',
      )
      refusal = await recorded.then(check, (): Refusal => ({ code: 'STORAGE' }))
    }
    const outcome = refusal ? refused(refusal) : this.#startRun(command, term)
    if (!this.#run) void ledger.put(id, { usage: this.#usage() })
    return { logged: this.#log(command, cause, outcome) }
  }

  #startRun({ on, level }: Command, granted: Term): Outcome {
    const changed = !this.#run
    if (!this.#write(on ? (level ?? (this.#level || 1)) : 0)) return refused({ code: 'HARDWARE' })
    const start = this.#run?.start ?? this.#now()
    // A reload may have tightened the limits while the grant was being written.
    const allowed = this.#termOf(start, granted.ms)
    const term = allowed.ms < granted.ms ? allowed : granted
    this.#arm(start, term)
    const limitedBy = term.code === 'TIME_UP' || term.ms === Infinity ? undefined : term.code
    return { outcome: 'done', changed, grantedMs: whole(this.state.leftMs), limitedBy }
  }

  #returnToSafe(level?: number): Outcome {
    this.#returns++
    const run = this.#run
    if (!this.#write(this.#config.safe ? (level ?? 1) : 0)) {
      if (run) this.#arm(run.start, run.term, RETRY_SAFE_MS)
      return refused({ code: 'HARDWARE' })
    }
    if (!run) return { outcome: 'done' }
    run.cancelTimer()
    this.#run = undefined
    const now = this.#now()
    const forced = now - run.start >= allowanceAt(this.#config, this.#usage(), run.start).ms - 1
    void this.#services.ledger.put(this.#config.id, {
      usage: afterRun(this.#usage(), [run.start, now], forced),
    })
    return { outcome: 'done', changed: true, ranMs: whole(now - run.start) }
  }

  #termOf(start: number, wantedMs: number): Term {
    const allowance = allowanceAt(this.#config, this.#usage(), start)
    const ms = Math.max(wantedMs, shortestRun(this.#config))
    return ms < allowance.ms ? { ms, code: 'TIME_UP' } : allowance
  }

  #arm(start: number, term: Term, inMs = start + term.ms - this.#now()): void {
    this.#run?.cancelTimer()
    const end = (): void =>
      this.stop(term.code, `${END_REASONS[term.code] ?? term.code} (${formatDuration(this.awayMs ?? 0)})`)
    const cancelTimer = inMs === Infinity ? () => {} : this.#services.clock.after(inMs, end)
    this.#run = { start, term, cancelTimer }
  }

  #write(level: number): boolean {
    const { lines, notices } = this.#services
    const { id } = this.#config
    try {
      lines.write(id, level)
      this.#level = level
      notices.resolve(`output:${id}`)
      return true
    } catch (error) {
      const message = `${id} could not be switched: ${messageOf(error)} Check it by hand.`
      notices.raise({ key: `output:${id}`, severity: 'critical', message })
      return false
    }
  }

  /** Nobody knows when the run ended, so it is charged in full, as late as it could have been. */
  #settleInterruptedRun(): void {
    const { usage, grant } = this.#services.ledger.get(this.#config.id)
    if (!grant) return
    const now = this.#now()
    const ms = grant.ms ?? now - grant.start
    const forced = grant.forced && grant.ms !== undefined
    void this.#services.ledger.put(this.#config.id, { usage: afterRun(usage, [now - ms, now], forced) })
    const reason = `the agent stopped during a run for ${grant.cause.by}: ${grant.cause.reason}`
    const outcome: Outcome = { outcome: 'done', code: 'INTERRUPTED', changed: true, ranMs: whole(ms) }
    void this.#log({ on: this.#config.safe }, { by: 'guard', reason }, outcome)
  }

  #log({ on }: Pick<Command, 'on'>, cause: Cause, outcome: Outcome): Promise<Action> {
    const level = outcome.outcome === 'done' ? this.state.level : undefined
    return this.#services.actionLog.add({
      output: this.#config.id,
      on,
      level,
      changed: false,
      ...cause,
      ...outcome,
    })
  }

  #usage(): Usage {
    return this.#services.ledger.get(this.#config.id).usage
  }

  #now(): number {
    return this.#services.timeline.steady()
  }
}

const END_REASONS: Partial<Record<StopCode, string>> = {
  TIME_UP: 'its time was up',
  MAX_ON: 'it reached maxOn',
  MAX_OFF: 'it reached maxOff',
  DAILY_LIMIT: 'it reached maxOnPerDay',
}

function refused(refusal: Refusal): Outcome {
  return { outcome: 'refused', ...refusal }
}

function finite(ms: number): number | undefined {
  return Number.isFinite(ms) ? ms : undefined
}

function whole(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : Math.round(ms)
}
