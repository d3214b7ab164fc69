import { HOUR } from '../../base/duration.ts'
import type { Uses } from '../../base/services.ts'
import type { Schedule } from './calendar.ts'

/** A clock that goes back by more than this was simply wrong, so runs at the repeated times happen again. */
const SAME_RUN_WITHIN_MS = 12 * HOUR

/** Everything up to the wall time `through` is done. `steady` is when the last run was, if there was one. */
export interface Progress {
  readonly through: number
  readonly steady?: number
}

interface TimetableOptions extends Uses<'clock' | 'timeline'> {
  readonly schedule: Schedule
  /** How late a run may start. */
  readonly graceMs: number
}

/** Both fields are the wall times at which a run was due. */
export interface Outcome {
  readonly due?: number
  readonly missed?: number
}

/** Follows a schedule on a wall clock that can be wrong, stop with the power, and jump either way. */
export class Timetable {
  readonly #options: TimetableOptions
  #progress: Progress
  #lookedAt: number
  #next: number

  constructor(options: TimetableOptions, progress: Progress) {
    this.#options = options
    this.#progress = progress
    this.#lookedAt = Math.min(progress.through, options.clock.now())
    this.#next = options.schedule.next(this.#lookedAt)
  }

  get progress(): Progress {
    return this.#progress
  }

  get next(): number {
    return this.#next
  }

  /** However many runs have come due since the last look, at most one is given. */
  look(): Outcome {
    const { schedule, graceMs, clock, timeline } = this.#options
    const now = clock.now()
    if (now < this.#lookedAt) this.#next = schedule.next(now)
    this.#lookedAt = now
    const first = this.#next
    if (now < first) return {}
    this.#next = schedule.next(now)
    const due = first >= now - graceMs ? first : schedule.next(now - graceMs - 1)
    if (due > now) return this.#alreadyRan(first) ? {} : { missed: first }
    if (this.#alreadyRan(due)) return {}
    this.#progress = { through: now, steady: timeline.steady() }
    return { due }
  }

  /** Whether a run is due again only because the clock went back. Steady time tells the two apart. */
  #alreadyRan(due: number): boolean {
    const { schedule, timeline } = this.#options
    const { through, steady } = this.#progress
    if (due > through || steady === undefined) return false
    const halfway = (schedule.next(through) - through) / 2
    return timeline.steady() - steady < Math.max(halfway, schedule.hourly ? 0 : SAME_RUN_WITHIN_MS)
  }
}
