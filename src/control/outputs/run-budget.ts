import type { OutputConfig } from '../../base/profile/profile.ts'
import { within } from '../../base/clock.ts'
import type { Uses } from '../../base/services.ts'
import type { Cause, Refusal } from '../action.ts'
import type { Grant, OutputRecords } from './output-records.ts'
import { afterRun, refusalToLeaveSafe, type Term, termOf, type Usage } from './limits.ts'

/** A start is refused if the SD card takes this long to record it, as it may no longer be wanted. */
const GRANT_WAIT_MS = 10_000

export interface BudgetServices extends Uses<'timeline' | 'clock'> {
  readonly records: OutputRecords
}

/** A stay away from the safe state. */
export interface GrantedRun {
  readonly start: number
  readonly term: Term
}

/** Keeps one output's record: what its limits still allow, and what its runs have cost. */
export class RunBudget {
  config: OutputConfig
  readonly #services: BudgetServices

  constructor(config: OutputConfig, services: BudgetServices) {
    this.config = config
    this.#services = services
  }

  refusal(): Refusal | undefined {
    return refusalToLeaveSafe(this.config, this.#usage(), this.#now())
  }

  termOf(start: number, wantedMs: number): Term {
    return termOf(this.config, this.#usage(), start, wantedMs)
  }

  /** Records the grant of a run, and says whether that was done in time. */
  grant({ start, term }: GrantedRun, { by, reason }: Cause): Promise<boolean> {
    const cause = { by, reason }
    const { records, clock } = this.#services
    const grant: Grant =
      term.ms === Infinity
        ? { start, forced: false, cause }
        : { start, ms: term.ms, forced: term.code !== 'TIME_UP', cause }
    const saved = records.update(this.config.id, { grant })
    return within(clock, GRANT_WAIT_MS, saved, 'The card is stalled.').then(
      () => true,
      () => false,
    )
  }

  /** Takes back a grant that did not lead to a run. */
  withdrawGrant(): void {
    if (this.#services.records.get(this.config.id).grant) this.#put(this.#usage())
  }

  /** Replaces the grant with the run that has just ended, and gives its length. */
  charge({ start, term }: GrantedRun, endedAgoMs = 0): number {
    const ms = Math.max(0, this.#now() - endedAgoMs - start)
    this.#charge(ms, term.code !== 'TIME_UP' && ms + 1 >= term.ms)
    return ms
  }

  /** Charges a run that a crash cut short. Its end is unknown, so exactly its granted time counts. */
  chargeInterrupted(): { start: number; ms: number; cause: Cause } | undefined {
    const { grant } = this.#services.records.get(this.config.id)
    if (!grant) return undefined
    const ms = grant.ms ?? this.#now() - grant.start
    this.#charge(ms, grant.forced, Math.min(this.#now(), grant.start + ms))
    return { start: grant.start, ms, cause: grant.cause }
  }

  /** With no record to trust, the output may have run all the while, and a limit may have stopped it just now. */
  assumeTheWorst(): void {
    const [usage, now] = [this.#usage(), this.#now()]
    const ms = Math.min(this.#services.records.unrecordedMs(this.config.id), this.config.maxOnPerDay ?? 0)
    const limited = this.termOf(now, Infinity).ms < Infinity
    const rest = { since: now, forced: limited || (usage.rest?.forced ?? false) }
    this.#put(ms > 0 ? afterRun(usage, [now - ms, now], rest.forced) : { ...usage, rest })
  }

  /** A run is forced to rest if it reached the limit that it began under, or the one in force now. */
  #charge(ms: number, reachedItsLimit: boolean, end = this.#now()): void {
    const forced = reachedItsLimit || this.termOf(end - ms, ms + 1).code !== 'TIME_UP'
    // A line that no keeper covers may have stayed on until now, so the rest begins now in any case.
    this.#put({ ...afterRun(this.#usage(), [end - ms, end], forced), rest: { since: this.#now(), forced } })
  }

  #put(usage: Usage): void {
    void this.#services.records.update(this.config.id, { usage, grant: undefined })
  }

  #usage(): Usage {
    return this.#services.records.get(this.config.id).usage
  }

  #now(): number {
    return this.#services.timeline.steady()
  }
}
