import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Cancel } from '../../base/clock.ts'
import { finite, formatDuration } from '../../base/duration.ts'
import type { Notices } from '../../base/notices.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import type { Action, Cause, Command, OutputState, Refusal, StopCode } from '../action.ts'
import { RunBudget, type BudgetServices, type GrantedRun } from './run-budget.ts'
import type { ActionLog } from './action-log.ts'
import { AlarmedLine } from './alarmed-line.ts'
import { shortestRun, type Term } from './limits.ts'
import type { Lines } from './lines.ts'

const RETRY_SAFE_MS = 1000

export interface OutputServices extends BudgetServices {
  readonly lines: Lines
  readonly actionLog: ActionLog
  readonly notices: Notices
  /** Why this output may not leave safe for reasons outside itself, such as an interlock. */
  readonly obstacle: (output: OutputConfig, command?: Command) => Refusal | undefined
}

type Outcome = Partial<Action> & Pick<Action, 'outcome'>

/** One output and its limits. It is either at its safe state or on a run that a recorded grant covers. */
export class GuardedOutput {
  readonly #services: OutputServices
  readonly #line: AlarmedLine
  readonly #budget: RunBudget
  #run: GrantedRun | undefined
  #cancelTimer: Cancel = () => {}
  /** Commands that leave the safe state are carried out one at a time. */
  #queue: Promise<unknown> = Promise.resolve()
  /** Counts the moves to safe. A command that was waiting during one is cancelled. */
  #returns = 0
  /** When the latest request for a move to safe arrived. */
  #stopAskedAt = -Infinity

  constructor(config: OutputConfig, services: OutputServices) {
    this.#services = services
    this.#budget = new RunBudget(config, services)
    this.#line = new AlarmedLine(config, services, () => this.#settleLapse())
    this.#settleInterruptedRun()
  }

  get config(): OutputConfig {
    return this.#budget.config
  }

  get state(): OutputState {
    const run = this.#run
    const leftMs = run && finite(Math.max(0, run.start + run.term.ms - this.#now()))
    const { level } = this.#line
    return { on: level > 0, level: this.config.dimmable ? level : undefined, leftMs }
  }

  /** How long the present run has lasted. */
  get awayMs(): number | undefined {
    return this.#run && this.#now() - this.#run.start
  }

  async settled(): Promise<void> {
    await this.#queue
  }

  wouldRefuse(command: Command): Refusal | undefined {
    const { on, askedAt = Infinity } = command
    if (on === this.config.safe) {
      const left = shortestRun(this.config) - (this.awayMs ?? Infinity)
      return left > 0 ? { code: 'MIN_OFF', retryInMs: Math.ceil(left) } : undefined
    }
    if (askedAt < this.#stopAskedAt) return { code: 'CANCELLED' }
    const obstacle = this.#services.obstacle(this.config, command)
    return obstacle ?? (this.#run ? undefined : this.#budget.refusal())
  }

  set(command: Command, cause: Cause): Promise<Action> {
    this.#settleLapse()
    if (command.on === this.config.safe) {
      this.#stopAskedAt = Math.max(this.#stopAskedAt, command.askedAt ?? -Infinity)
      const refusal = this.wouldRefuse(command)
      const outcome = refusal ? refused(refusal) : this.#returnToSafe(cause, undefined, command.level)
      return this.#log(command, cause, outcome)
    }
    const returns = this.#returns
    // The next command waits for this one's move, but not for its line in the log.
    const moved = this.#queue.then(() => this.#leaveSafe(command, cause, returns))
    this.#queue = moved
    return moved.then(({ logged }) => logged)
  }

  /** The guard's own move to safe, which nothing refuses. */
  stop(code: StopCode, reason: string, details?: Omit<Refusal, 'code'>): void {
    if (!this.#run) return this.#cancelWaiting()
    if (this.#line.lapse) return this.#settleLapse()
    const cause = { by: 'guard', reason }
    void this.#log({ on: this.config.safe }, cause, { ...details, ...this.#returnToSafe(cause, code) })
  }

  /** Stops for good. A stuck line is not retried: its grant stays on record, and `safe-state` runs next. */
  shutDown(): void {
    this.stop('SHUTDOWN', 'the agent was stopped')
    this.#cancelTimer()
  }

  /** New limits bind the present run at once, but never lengthen it. */
  configure(config: OutputConfig): void {
    this.#budget.config = config
    const run = this.#run
    if (!run) return
    const term = this.#budget.termOf(run.start, run.term.ms)
    if (term.ms < run.term.ms) this.#arm(run.start, term)
  }

  assumeTheWorst(): void {
    this.#budget.assumeTheWorst()
  }

  async #leaveSafe(command: Command, cause: Cause, returns: number): Promise<{ logged: Promise<Action> }> {
    const check = (): Refusal | undefined => {
      this.#settleLapse()
      return returns === this.#returns ? this.wouldRefuse(command) : { code: 'CANCELLED' }
    }
    let refusal = check()
    if (refusal) return { logged: this.#log(command, cause, refused(refusal)) }

    const start = this.#run?.start ?? this.#now()
    const term = this.#budget.termOf(start, (this.awayMs ?? 0) + (command.forMs ?? Infinity))
    if (!this.#run || term.ms > this.#run.term.ms) {
      const inTime = await this.#budget.grant({ start, term }, cause)
      // Nothing may be awaited between this check and the move, as interlocked outputs can share one write.
      refusal = inTime ? check() : { code: 'STORAGE' }
    }
    const outcome = refusal ? refused(refusal) : this.#startRun(command, term)
    // A cancelled grant is already withdrawn, and the present one may belong to a later command.
    if (!this.#run && returns === this.#returns) this.#budget.withdrawGrant()
    return { logged: this.#log(command, cause, outcome) }
  }

  #startRun({ on, level }: Command, granted: Term): Outcome {
    const changed = !this.#run
    const wanted = on ? (level ?? (this.#line.level || 1)) : 0
    const moved = changed ? this.#line.begin(wanted, granted.ms) : this.#line.change(wanted)
    if (!moved) return refused({ code: 'HARDWARE' })
    const start = this.#run?.start ?? this.#now()
    // A reload may have tightened the limits while the grant was being written.
    const allowed = this.#budget.termOf(start, granted.ms)
    const term = allowed.ms < granted.ms ? allowed : granted
    this.#arm(start, term)
    const limitedBy = term.code === 'TIME_UP' || term.ms === Infinity ? undefined : term.code
    const grantedMs = whole(changed ? finite(term.ms) : this.state.leftMs)
    return { outcome: 'done', changed, grantedMs, limitedBy }
  }

  #returnToSafe(cause: Cause, code?: StopCode, level = 1): Outcome {
    this.#cancelWaiting()
    const run = this.#run
    // The output is safe already, and its line may by now be released or belong to another output.
    if (!run && this.#services.obstacle(this.config)?.code === 'STOPPING') return { outcome: 'done' }
    const endedAgoMs = this.#line.lapse?.agoMs
    if (!this.#line.rest(this.config.safe ? level : 0)) {
      if (run) this.#retryReturn(cause, code)
      return refused({ code: 'HARDWARE' })
    }
    if (!run) return { outcome: 'done' }
    this.#cancelTimer()
    this.#run = undefined
    return { outcome: 'done', code, changed: true, ranMs: whole(this.#budget.charge(run, endedAgoMs)) }
  }

  /** Retries a failed move to safe. The failure is logged once, and the success under the first cause. */
  #retryReturn(cause: Cause, code: StopCode | undefined): void {
    this.#after(RETRY_SAFE_MS, () => {
      const outcome = this.#returnToSafe(cause, code)
      if (outcome.changed) void this.#log({ on: this.config.safe }, cause, outcome)
    })
  }

  #cancelWaiting(): void {
    this.#returns++
    if (!this.#run) this.#budget.withdrawGrant()
  }

  #arm(start: number, term: Term): void {
    this.#run = { start, term }
    this.#line.endIn(start + term.ms - this.#now())
    this.#after(start + term.ms - this.#now(), () =>
      this.stop(term.code, `${END_REASONS[term.code]} (${formatDuration(this.awayMs ?? 0)})`),
    )
  }

  #after(ms: number, task: () => void): void {
    this.#cancelTimer()
    if (ms < Infinity) this.#cancelTimer = this.#services.clock.after(ms, task)
  }

  /** Ends a run whose lease has run out at the keeper, whatever the agent was about to do with it. */
  #settleLapse(): void {
    const [run, lapse] = [this.#run, this.#line.lapse]
    if (!run || !lapse) return
    const code = lapse.early ? 'FROZEN' : run.term.code
    const ms = Math.max(0, this.#now() - run.start - lapse.agoMs)
    const helped = lapse.agoMs > 0 ? ', and the keeper ended the run' : ''
    const cause = { by: 'guard', reason: `${END_REASONS[code]}${helped} (${formatDuration(ms)})` }
    void this.#log({ on: this.config.safe }, cause, this.#returnToSafe(cause, code))
  }

  #settleInterruptedRun(): void {
    const interrupted = this.#budget.chargeInterrupted()
    if (!interrupted) return
    const { start, ms, cause } = interrupted
    // The run is known to have lasted until the previous agent's last sign of life, and is logged then.
    const { previous } = this.#services.timeline
    const lastSeen = previous && start >= previous.lived[0] ? previous : undefined
    const ranMs = lastSeen ? Math.min(ms, Math.max(0, lastSeen.lived[1] - start)) : 0
    const reason = `the agent stopped during a run for ${cause.by}: ${cause.reason}`
    const outcome: Outcome = {
      outcome: 'done',
      code: 'INTERRUPTED',
      changed: true,
      ranMs: whole(ranMs),
      chargedMs: whole(ms),
    }
    void this.#log({ on: this.config.safe }, { by: 'guard', reason }, outcome, lastSeen)
  }

  #log({ on }: Pick<Command, 'on'>, cause: Cause, outcome: Outcome, when?: Stamp): Promise<Action> {
    const level = outcome.outcome === 'done' ? this.state.level : undefined
    const entry = { output: this.config.id, on, level, changed: false, ...cause, ...outcome }
    return this.#services.actionLog.add(entry, when)
  }

  #now(): number {
    return this.#services.timeline.steady()
  }
}

const END_REASONS: Record<Term['code'] | 'FROZEN', string> = {
  FROZEN: 'the agent was frozen',
  TIME_UP: 'its time was up',
  MAX_ON: 'it reached maxOn',
  MAX_OFF: 'it reached maxOff',
  DAILY_LIMIT: 'it reached maxOnPerDay',
}

function refused(refusal: Refusal): Outcome {
  return { outcome: 'refused', ...refusal }
}

function whole(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : Math.round(ms)
}
