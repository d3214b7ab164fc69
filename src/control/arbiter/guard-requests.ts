import type { Action, Cause, Command, Reason, Refusal } from '../action.ts'
import type { GuardedSwitches } from '../ports.ts'
import { doubled } from '../../base/backoff.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import { formatDuration, MINUTE, SECOND } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import type { Timer } from '../../base/timer.ts'
import { type Claim, type OutputClaims, type Demand, givesUpAt } from './claims.ts'
import type { WaitAlerts } from './wait-alerts.ts'
import { ruleIn, ruleKey } from '../../base/protocol/rule-keys.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from '../rules/texts.ts'

const LAST_MOMENTS_MS = 10 * SECOND
const FIRST_RETRY_MS = 10 * SECOND
const LONGEST_RETRY_MS = 15 * MINUTE

export interface GuardRequestsOptions extends Uses<'clock' | 'log'> {
  readonly output: () => OutputConfig
  readonly claims: OutputClaims
  readonly alerts: WaitAlerts
  readonly switches: GuardedSwitches
  /** When it fires, the output is looked at again. */
  readonly timer: Timer
  /** Asks for the output to be looked at again, once every rule has handled the present event. */
  readonly unsettled: () => void
}

export function isByRule({ by }: Cause): boolean {
  return ruleIn(by) !== undefined
}

/** Turns the rules' claims on one output into commands for the guard, and tries again after a refusal. */
export class GuardRequests {
  readonly #options: GuardRequestsOptions
  /** Rules began the present run, so it is theirs to end. */
  #ours = false
  /** The demand that was last sent to the guard, for as long as it is in force. */
  #asked: Demand | undefined
  #asking = false
  #ending: Cause = { by: ruleKey(''), reason: '' }
  /** The run ends for a graver reason than the end of demand, so `minOn` does not delay it. */
  #urgent = false
  #retries = 0
  #stopped = false

  constructor(options: GuardRequestsOptions) {
    this.#options = options
  }

  get running(): boolean {
    return this.#awayMs() !== undefined
  }

  /** Notes why the run will end, if nothing else wants it. */
  endsFor(rule: string, reason: Reason, { urgent = false } = {}): void {
    this.#ending = { by: ruleKey(rule), ...reason }
    this.#urgent = urgent
  }

  /** A run that only `minOn` keeps going ends at once when its rule loses its sensor. */
  hurry(rule: string): void {
    this.#urgent ||= this.#ending.by === ruleKey(rule)
  }

  /** Lets the rules continue or end the present run. A run in its last moments is left to end itself. */
  takeOver(rule: string, reason: Reason): void {
    const { switches, output, claims } = this.#options
    const { leftMs = Infinity } = switches.state(output().id)
    if (leftMs <= LAST_MOMENTS_MS && !claims.wanted) return
    this.#ours ||= this.running
    this.endsFor(rule, reason)
  }

  observe(action: Action): void {
    const { claims, output } = this.#options
    if (!isByRule(action)) {
      this.#ours = false
      this.#asked = undefined
      // A timed run resumes after a block, so that one slosh at a float switch does not end the watering.
      claims.interrupt({ timedRunsWait: action.code === 'BLOCKED' })
    } else if (action.on !== output().safe) {
      this.#ours = true
      this.#start(claims.all('asked'))
    }
  }

  /** Forgets the expired claims. Call this first whenever the output is looked at. */
  expire(): void {
    const { claims, alerts, clock, timer } = this.#options
    const now = clock.monotonic()
    const { missed, finished } = claims.expire(now)
    for (const { rule } of missed) alerts.missed(rule)
    for (const { rule, forMs = 0 } of finished)
      this.endsFor(rule, { reason: `for ${formatDuration(forMs)}`, why: texts.timeUp })
    for (const claim of claims.all())
      if (claim.stage !== 'running') timer.within(Math.max(1, givesUpAt(claim) - now))
  }

  /** Ends the run, whoever started it. Holds will want the output back. */
  endRun(rule: string, reason: Reason): void {
    this.#ours ||= this.running
    this.endsFor(rule, reason, { urgent: true })
    this.#options.claims.interrupt()
    this.release()
  }

  /** Obeys the steps that end runs once, such as a schedule's `turnOff`. They leave holds alone. */
  obeyEnds(): void {
    const { claims, alerts } = this.#options
    for (const end of claims.remove(claim => claim.kind === 'end')) {
      this.#ours ||= this.running
      this.endsFor(end.rule, end.reason(), { urgent: true })
      for (const { rule } of claims.remove(claim => claim.kind === 'run')) alerts.granted(rule)
    }
  }

  /** Ends the run if the rules own it. */
  release(): void {
    if (!this.#ours) return
    const { id, safe } = this.#options.output()
    const command = { output: id, on: safe }
    // The guard delays a return to safe only to give a compressor its rest.
    const waitMs =
      this.#options.switches.wouldRefuse(command)?.retryInMs ?? (this.#urgent ? 0 : this.#minOnLeftMs())
    if (waitMs > 0 && this.running) return this.#options.timer.within(waitMs)
    this.#ours = false
    this.#asked = undefined
    this.#send(command, this.#ending, refusal => {
      if (!refusal) return
      this.#ours = this.running
      this.#retry(refusal)
    })
  }

  /** Starts a run, or fits the rules' run to the demand. Someone else's run is left alone. */
  meet(demand: Demand): void {
    if (this.#asking || (this.running && !this.#ours)) return
    const { claims, clock, switches } = this.#options
    const { longest, level } = demand
    const waiting = claims.all('waiting')
    this.#urgent = false
    if (longest === this.#asked?.longest && level === this.#asked.level) {
      this.#start(waiting)
      // The guard's timer ends the longest run, but the level may have to change when a shorter one ends.
      const ends = claims.all().map(claim => (claim === longest ? Infinity : claim.endsAt))
      return this.#options.timer.within(Math.min(...ends) - clock.monotonic())
    }
    const { id, safe } = this.#options.output()
    const forMs = demand.forMs && Math.max(demand.forMs, Math.ceil(this.#minOnLeftMs()))
    const command = { output: id, on: !safe, forMs, level }
    const known = waiting.every(claim => claim.explained) && switches.wouldRefuse(command)
    if (known) return this.#refused(known)
    for (const claim of waiting) claim.stage = 'asked'
    const speaker = waiting.includes(longest) ? longest : (waiting[0] ?? longest)
    this.#ours = true
    this.#asking = true
    this.#asked = demand
    const cause = { by: ruleKey(speaker.rule), ...speaker.reason() }
    this.#send(command, cause, refusal => this.#answered(refusal))
  }

  /** Ignores later answers from the guard, since the output may be gone by then. */
  stop(): void {
    this.#stopped = true
  }

  #answered(refusal: Refusal | undefined): void {
    this.#asking = false
    if (!refusal) {
      this.#retries = 0
      return this.#options.unsettled()
    }
    this.#ours &&= this.running
    this.#asked = undefined
    this.#options.claims.refuse()
    if (refusal.code === 'CANCELLED') return this.#options.unsettled()
    if (refusal.code === 'HARDWARE' || refusal.code === 'STORAGE') return this.#refused(refusal)
    // The guard can foresee the other refusals, and their cause may have changed while this one was being logged.
    for (const claim of this.#options.claims.all('waiting')) claim.explained = true
    this.#options.unsettled()
  }

  #start(claims: readonly Claim[]): void {
    for (const claim of claims) {
      this.#options.claims.start(claim, this.#options.clock.monotonic())
      this.#options.alerts.granted(claim.rule)
    }
  }

  #refused(refusal: Refusal): void {
    for (const claim of this.#options.claims.all('waiting')) {
      claim.explained = true
      this.#options.timer.within(this.#options.alerts.refused(claim, refusal))
    }
    this.#retry(refusal)
  }

  #retry({ retryInMs }: Refusal): void {
    this.#options.timer.within(retryInMs || doubled(this.#retries++, FIRST_RETRY_MS, LONGEST_RETRY_MS))
  }

  #minOnLeftMs(): number {
    const { safe, minOn = 0 } = this.#options.output()
    return safe ? 0 : minOn - (this.#awayMs() ?? 0)
  }

  #awayMs(): number | undefined {
    return this.#options.switches.awayMs(this.#options.output().id)
  }

  #send(command: Command, cause: Cause, answered: (refusal: Refusal | undefined) => void): void {
    const { switches, log } = this.#options
    const failed = (error: unknown): Refusal => {
      log.error('A rule could not switch an output', { output: command.output, error: messageOf(error) })
      return { code: 'HARDWARE' }
    }
    void switches
      .set(command, cause)
      .then(action => (action.outcome === 'done' ? undefined : action), failed)
      .then(refusal => this.#stopped || answered(refusal))
  }
}
