import { formatTimeOfDay } from '../../base/profile/fields.ts'
import { MINUTE, parseDuration } from '../../base/duration.ts'
import { formatLocal } from '../../base/local-format.ts'
import { localTime } from '../../base/local-time.ts'
import { cronSchedule, dailySchedule, within } from './calendar.ts'
import type { Names } from '../expressions/names.ts'
import type { RuleConfig } from './rule-config.ts'
import { Rule, type RuleContext, type RuleState } from './rule.ts'
import type { SavedValues } from './saved.ts'
import { type Progress, Timetable } from './timetable.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'
import type { Reason } from '../action.ts'
import { blindTo, both } from './reasons.ts'
import { texts } from './texts.ts'
import { deviceText } from '../../base/texts.ts'

/** A run up to this late is not counted as missed: the agent was restarting, or the clock was nudged. */
const ON_TIME_MS = 2 * MINUTE

/** Progress belongs to one schedule: a run that an edit moves into the past was not missed. */
export interface SavedProgress extends Progress {
  readonly schedule: string
}

/** A rule that fires at set times, if its `when` lets it. */
export class ScheduledRule extends Rule {
  readonly #saved: SavedValues<SavedProgress>
  readonly #graceMs: number
  #signature = ''
  #timetable: Timetable | undefined
  /** A run that has come due, while `when` is not yet known. `startBy` is in monotonic time. */
  #pending: { due: number; startBy: number } | undefined
  #missedAt: number | undefined
  #released = false

  constructor(id: string, config: RuleConfig, context: RuleContext, saved: SavedValues<SavedProgress>) {
    super(id, config, context)
    const { missed = 'skip' } = config
    this.#saved = saved
    this.#graceMs = Math.max(ON_TIME_MS, missed === 'skip' ? 0 : parseDuration(missed))
  }

  override bind(names: Names, zone: string): void {
    super.bind(names, zone)
    const { at = [], cron, days, during } = this.config
    const signature = JSON.stringify([at, cron, days, during, zone])
    if (signature === this.#signature) return
    this.#signature = signature
    const { clock, timeline } = this.context
    const times = cron === undefined ? dailySchedule(at, zone) : cronSchedule(cron, zone)
    const schedule = within(this.config, times, zone)
    const saved = this.#saved.get(this.id)
    let progress = saved?.schedule === signature ? saved : this.#save({ through: clock.now() })
    // Writes were lost, so a run that is due may already have been made. It is skipped, not repeated.
    if (timeline.unrecordedMs > 0 && progress.through < clock.now()) {
      progress = this.#save({ through: clock.now(), steady: timeline.steady() })
    }
    this.#timetable = new Timetable({ schedule, graceMs: this.#graceMs, clock, timeline }, progress)
  }

  stop(): void {
    this.#pending = undefined
  }

  protected evaluate(): void {
    this.#look()
    const gate = this.truthOf(this.when, true)
    const releases = !gate && this.onFailure === 'release' && this.blind
    if (releases && !this.#released) this.withdraw(blindTo(this.standing()), 'end')
    this.#released = releases
    if (!this.#pending) return
    const { due, startBy } = this.#pending
    const late = this.context.clock.monotonic() > startBy
    if (gate === undefined && !this.blind && !late) return
    this.#pending = undefined
    if (late) this.#miss(due)
    else if (gate ?? this.onFailure === 'act') this.#fire(due, startBy)
  }

  protected describe(): Pick<RuleState, 'state' | 'nextAt' | 'missedAt'> {
    const next = this.#timetable?.next
    const unknown = this.truthOf(this.when, true) === undefined && (this.blind ? 'failed' : 'unknown')
    return {
      state: unknown || 'idle',
      nextAt: next === Infinity ? undefined : next,
      missedAt: this.#missedAt,
    }
  }

  #look(): void {
    if (!this.#timetable) return
    const { clock } = this.context
    const { due, missed } = this.#timetable.look()
    if (missed !== undefined) this.#miss(missed)
    if (due === undefined) return
    // The run is recorded before it starts, so a crash may cost a run but never repeats one.
    this.#save(this.#timetable.progress)
    this.#pending = {
      due,
      startBy: clock.monotonic() + Math.max(ON_TIME_MS, due + this.#graceMs - clock.now()),
    }
  }

  #fire(due: number, startBy: number): void {
    const reason = this.standing(due)
    this.take(this.steps, { reason: () => reason, startBy })
  }

  #miss(due: number): void {
    this.#missedAt = due
    this.context.log.warn('A scheduled run was missed', { rule: this.id, due: new Date(due).toISOString() })
    if (this.outputs.length === 0) return
    const time = formatLocal(due, this.zone)
    this.context.notices.announce({
      key: ruleKey(this.id, 'missed'),
      severity: 'warning',
      message: texts.missed({ rule: this.id, time, outputs: this.outputs.map(id => deviceText({ id })) }),
    })
  }

  #save({ through, steady }: Progress): Progress {
    const progress = { through, steady, schedule: this.#signature }
    this.#saved.set(this.id, progress)
    return progress
  }

  protected standing(due?: number): Reason {
    const { at = [], cron } = this.config
    const minutes = due === undefined ? undefined : localTime(due, this.zone).minutes
    const times = at.filter(time => minutes !== undefined && time === formatTimeOfDay(minutes))
    const schedule = cron === undefined ? `at ${(times.length > 0 ? times : at).join(', ')}` : `cron ${cron}`
    const reason = { reason: schedule, why: texts.bySchedule }
    return this.when ? both(reason, this.explain(this.when)) : reason
  }
}
