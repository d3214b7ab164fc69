import { formatTimeOfDay } from '../../base/profile/fields.ts'
import type { Cancel } from '../../base/clock.ts'
import { digestOf } from '../../base/digest.ts'
import { MINUTE } from '../../base/duration.ts'
import { isOpen } from './calendar.ts'
import { type Truth, truthOf, type Values } from '../expressions/expression.ts'
import type { Names } from '../expressions/names.ts'
import type { RuleConfig, RuleStep } from './rule-config.ts'
import { Rule, type RuleContext, type RuleState } from './rule.ts'
import type { Slot } from './saved.ts'
import { Stopping } from './stopping.ts'
import type { Reason } from '../action.ts'
import { blindTo } from './reasons.ts'
import { texts } from './texts.ts'

/** After a longer absence, what a rule knew before says little about the present. */
const SHORT_RESTART_MS = 30 * MINUTE

type Phase = 'idle' | 'pending' | 'active'

export interface SavedPhase {
  /** The digest of the rule, since an edited one starts afresh. */
  readonly rule: string
  readonly phase: Phase
  /** When the wait for `for` or `repeat` began, in steady time. */
  readonly since: number
  readonly stopping: boolean
}

/** A rule that follows a state: a condition, hours of the day, or both. */
export class ConditionalRule extends Rule {
  readonly #saved: Slot<SavedPhase>
  readonly #digest: string
  readonly #stopping: Stopping
  #phase: Phase = 'idle'
  #since = 0
  /** The rule's state before a short restart, kept until its inputs say whether it still holds. */
  #phaseBeforeRestart: SavedPhase | undefined
  #cancelTimer: Cancel | undefined
  /** The timer for `for` or `repeat` has run out. */
  #due = false
  #truth: Truth
  /** What has already been done about the present state, so that it is not done again for every sample. */
  #lastActedOn: string | undefined

  constructor(id: string, config: RuleConfig, context: RuleContext, saved: Slot<SavedPhase>) {
    super(id, config, context)
    this.#saved = saved
    this.#digest = digestOf(config)
    const before = saved.get()?.rule === this.#digest ? saved.get() : undefined
    const downMs = context.timeline.previous?.provenDowntimeMs ?? Infinity
    this.#phaseBeforeRestart = downMs <= SHORT_RESTART_MS ? before : undefined
    const reason = (): Reason => this.#whyActive()
    this.#stopping = new Stopping({ id, config, arbiter: context.arbiter, reason }, before?.stopping ?? false)
  }

  override bind(names: Names, zone: string): void {
    super.bind(names, zone)
    this.#stopping.bind(names, this.when, this.until)
  }

  override get stops(): readonly string[] {
    return this.#stopping.outputs
  }

  /** Whether it would stop its outputs, now or after `for`, if they were running. */
  override get wouldStop(): boolean {
    const { when, context } = this
    const holds =
      when && this.#isOpen() && truthOf(when, this.#stopping.asIfRunning(context.inputs)) !== false
    return this.#stopping.begun || Boolean(holds)
  }

  override retire(reason: Reason): void {
    super.retire(reason)
    this.#stopping.end()
    this.#saved.clear()
  }

  stop(): void {
    this.#cancelTimer?.()
    this.#due = false
    this.#phase = 'idle'
  }

  protected override get values(): Values {
    return this.config.for ? this.context.inputs : this.#stopping.asIfRunning(this.context.inputs)
  }

  protected evaluate(): void {
    const when = this.truthOf(this.when, true)
    const until = this.#until()
    const over = until === true || (when === false && !this.until) || !this.#isOpen()
    const latched = this.#wasActive && this.until !== undefined
    const known = when !== undefined && until !== undefined
    this.#truth = over || (when === false && !latched) ? false : known || undefined
    const awaited = this.#truth === undefined && this.context.inputs.anyAre('awaited', this.terms)
    if (over) this.#stopping.end()
    // A sensor that has not been read since the start, or since a reload, has said nothing yet.
    if (awaited && this.#phase === 'idle') return this.#stopping.await()
    if (this.#truth ?? this.#assumed()) this.#advance()
    else this.#retreat(over)
    this.#phaseBeforeRestart = undefined
    this.#stopping.enforce()
    this.#save()
  }

  protected describe(): Pick<RuleState, 'state'> {
    const unknown = this.#truth === undefined && (this.blind ? 'failed' : 'unknown')
    return { state: unknown || this.#phase }
  }

  protected standing(): Reason {
    return this.when ? this.explain(this.when) : this.#hours()
  }

  get #wasActive(): boolean {
    return (this.#phaseBeforeRestart?.phase ?? this.#phase) === 'active'
  }

  /** `until` reads the outputs' true state, or a stop rule that waits for "off" would never end. */
  #until(): Truth {
    return this.until ? truthOf(this.until, this.context.inputs) : false
  }

  /** What stands in for a condition that is not known. */
  #assumed(): boolean {
    if (this.onFailure === 'release') return false
    return this.#wasActive || (this.onFailure === 'act' && this.blind)
  }

  #advance(): void {
    this.#lastActedOn = undefined
    if (this.#phaseBeforeRestart?.phase === 'active') return this.#resume(this.#phaseBeforeRestart.since)
    if (this.#phase === 'idle' && this.config.for) {
      this.#phase = 'pending'
      this.#wait(
        this.config.for,
        this.#phaseBeforeRestart?.phase === 'pending' ? this.#phaseBeforeRestart.since : undefined,
      )
    }
    if (this.#phase === 'idle' || this.#due) this.#fire(this.steps)
  }

  #fire(steps: readonly RuleStep[]): void {
    const reason = (): Reason => this.#whyActive()
    const repeated = this.#phase === 'active'
    if (!repeated) {
      this.hold(reason)
      this.#stopping.begin()
    }
    this.#phase = 'active'
    this.#due = false
    this.take(steps, { reason, repeated })
    if (this.config.repeat) this.#wait(this.config.repeat)
  }

  /** Carries on from before a restart. A timed run is a dose, so the restart must not bring it forward. */
  #resume(since: number): void {
    const { repeat, for: forMs } = this.config
    if (!repeat && !forMs) return this.#fire(this.steps)
    const untimed = this.steps.filter(({ switches }) => switches.every(it => it.forMs === undefined))
    this.#fire(untimed)
    if (repeat) this.#wait(repeat, since)
    else if (forMs && untimed.length < this.steps.length) this.#wait(forMs)
    if (this.#due) this.#fire(this.steps)
  }

  /** Alerts are resolved only if the condition is known to be over, not when its sensor has failed. */
  #retreat(over: boolean): void {
    const releases = this.onFailure === 'release' && this.blind
    // A stop rule's fault is not mended while its output rests: a dry pump is still dry when it is off.
    const mended = over && !this.#stopping.resting
    const handled = `${over} ${mended} ${releases}`
    if (this.#phase === 'idle' && handled === this.#lastActedOn) return
    this.#lastActedOn = handled
    if (over || releases || this.#phase !== 'idle') this.withdraw(this.#whyNot(), releases ? 'end' : 'finish')
    if (mended) for (const { key } of this.alerts) this.context.notices.resolve(key)
    this.stop()
  }

  #wait(ms: number, since = Infinity): void {
    const { clock, timeline, turns } = this.context
    const now = timeline.steady()
    this.#since = Math.min(since, now)
    this.#cancelTimer?.()
    this.#due = now - this.#since >= ms
    if (this.#due) return
    this.#cancelTimer = clock.after(ms - (now - this.#since), () => {
      this.#due = true
      turns.take(() => this.update())
    })
  }

  #save(): void {
    const { for: forMs, until, repeat, onFailure } = this.config
    const [saved, stopping] = [this.#saved.get(), this.#stopping.begun]
    const phase = (forMs ?? until ?? repeat ?? onFailure) === undefined ? 'idle' : this.#phase
    if (phase === 'idle' && !stopping) return this.#saved.clear()
    if (saved?.phase === phase && saved.since === this.#since && saved.stopping === stopping) return
    // Losing the last minute of a wait is harmless, but a block must outlast a power cut.
    const strength = stopping && !saved?.stopping ? 'keep' : 'defer'
    this.#saved.set({ rule: this.#digest, phase, since: this.#since, stopping }, strength)
  }

  #isOpen(): boolean {
    const { during, days } = this.config
    return !(during ?? days) || isOpen(this.config, this.context.clock.now(), this.zone)
  }

  #whyActive(): Reason {
    if (!this.when) return this.#hours()
    const betweenThresholds = this.until && this.truthOf(this.when, true) === false
    return this.until && betweenThresholds
      ? this.explain(this.until, { negated: true })
      : this.explain(this.when)
  }

  #whyNot(): Reason {
    if (!this.when || !this.#isOpen()) return { ...this.#hours(), reason: `not (${this.#hours().reason})` }
    if (this.#truth === undefined) return blindTo(this.explain(this.when))
    if (this.until && this.#until() !== false) return this.explain(this.until)
    return this.explain(this.when, { negated: this.truthOf(this.when, true) === false })
  }

  #hours(): Reason {
    const { during, days } = this.config
    const windows = during?.map(({ from, to }) => `${formatTimeOfDay(from)}-${formatTimeOfDay(to)}`)
    const reason = [windows && `during ${windows.join(', ')}`, days && `days ${days.join(', ')}`]
      .filter(Boolean)
      .join(' ')
    return { reason, why: texts.bySchedule }
  }
}
