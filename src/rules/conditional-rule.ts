import { formatTimeOfDay } from '../profile/fields.ts'
import type { Cancel } from '../runtime/clock.ts'
import { isOpen } from './calendar.ts'
import type { Truth } from './expression.ts'
import { Rule, type RuleState } from './rule.ts'

/** A rule that follows a state: a condition, hours of the day, or both. */
export class ConditionalRule extends Rule {
  #phase: 'idle' | 'pending' | 'active' = 'idle'
  #cancelTimer: Cancel | undefined
  /** The timer for `for` or `repeat` has run out. */
  #due = false
  #truth: Truth
  /** What has already been done about the present state, so that it is not done again for every sample. */
  #handled: string | undefined

  stop(): void {
    this.#cancelTimer?.()
    this.#due = false
    this.#phase = 'idle'
  }

  protected evaluate(): void {
    const when = this.truthOf(this.when, true)
    const until = this.truthOf(this.until, false)
    const over = until === true || (when === false && !this.until) || !this.#isOpen()
    const latched = this.#phase === 'active' && this.until !== undefined
    const known = when !== undefined && until !== undefined
    this.#truth = over || (when === false && !latched) ? false : known || undefined
    if (this.#truth ?? this.#assumed()) this.#advance()
    else this.#retreat(over)
  }

  protected describe(): Pick<RuleState, 'state' | 'condition'> {
    const unknown = this.#truth === undefined && (this.blind ? 'failed' : 'unknown')
    return { state: unknown || this.#phase, condition: this.when ? this.explain(this.when) : this.#hours() }
  }

  /** What stands in for a condition that is not known. */
  #assumed(): boolean {
    if (this.onFailure === 'release') return false
    return this.#phase === 'active' || (this.onFailure === 'act' && this.blind)
  }

  #advance(): void {
    this.#handled = undefined
    if (this.#phase === 'idle' && this.config.for) {
      this.#phase = 'pending'
      this.#wait(this.config.for)
    } else if (this.#phase === 'idle' || this.#due) {
      this.#fire()
    }
  }

  #fire(): void {
    const reason = (): string => this.#whyActive()
    if (this.#phase !== 'active') {
      this.hold(reason)
      this.tell('raise')
    }
    this.#phase = 'active'
    this.#due = false
    this.switchOutputs(reason)
    if (this.config.repeat) this.#wait(this.config.repeat)
  }

  /** Only a condition known to be over resolves alerts: a fridge is no colder for having lost its probe. */
  #retreat(over: boolean): void {
    const releases = this.onFailure === 'release' && this.blind
    const handled = `${over} ${releases}`
    if (this.#phase === 'idle' && handled === this.#handled) return
    this.#handled = handled
    if (over || releases || this.#phase !== 'idle') this.withdraw(this.#whyNot(), releases ? 'end' : 'finish')
    if (over) for (const { key } of this.alerts) this.context.notices.resolve(key)
    this.stop()
  }

  #wait(ms: number): void {
    this.#cancelTimer = this.context.clock.after(ms, () => {
      this.#due = true
      this.context.turns.take(() => this.update())
    })
  }

  #isOpen(): boolean {
    const { during, days } = this.config
    return !(during ?? days) || isOpen(this.config, this.context.clock.now(), this.zone)
  }

  #whyActive(): string {
    if (!this.when) return this.#hours()
    const betweenThresholds = this.until && this.truthOf(this.when, true) === false
    return this.until && betweenThresholds
      ? this.explain(this.until, { negated: true })
      : this.explain(this.when)
  }

  #whyNot(): string {
    if (!this.when || !this.#isOpen()) return `not (${this.#hours()})`
    if (this.until && this.truthOf(this.until, false) !== false) return this.explain(this.until)
    return this.explain(this.when, { negated: this.truthOf(this.when, true) === false })
  }

  #hours(): string {
    const { during, days } = this.config
    const windows = during?.map(({ from, to }) => `${formatTimeOfDay(from)}-${formatTimeOfDay(to)}`)
    return [windows && `during ${windows.join(', ')}`, days && `days ${days.join(', ')}`]
      .filter(Boolean)
      .join(' ')
  }
}
