import type { Action, Cause, Command } from '../devices/action.ts'
import type { Refusal } from '../devices/outputs/limits.ts'
import type { Switches } from '../devices/ports.ts'
import type { OutputConfig } from '../profile/profile.ts'
import type { Cancel, Clock } from '../runtime/clock.ts'
import { formatDuration, MINUTE, SECOND } from '../runtime/duration.ts'
import { messageOf } from '../runtime/errors.ts'
import type { Log } from '../runtime/log.ts'
import type { Notices } from '../runtime/notices.ts'
import { type Claim, Claims, type Demand, type Wish } from './claims.ts'
import { RefusalAlerts } from './refusals.ts'

const LAST_MOMENTS_MS = 10 * SECOND
const FIRST_RETRY_MS = 10 * SECOND
const LONGEST_RETRY_MS = 15 * MINUTE

export interface StewardOptions {
  readonly switches: Switches
  readonly notices: Notices
  readonly clock: Clock
  readonly log: Log
  readonly overridden: () => boolean
  /** Asks for `settle` to be called, once every rule has had its say about the present event. */
  readonly unsettled: () => void
}

export function isByRule({ by }: Cause): boolean {
  return by.startsWith('rule:')
}

/** Speaks to the guard about one output for all the rules that use it. */
export class Steward {
  readonly output: Pick<OutputConfig, 'id' | 'safe'>
  readonly #options: StewardOptions
  readonly #claims = new Claims()
  readonly #refusals: RefusalAlerts
  /** Rules began the present run, so it is theirs to end. */
  #ours = false
  /** What the guard was last asked for, while that stands. */
  #asked: Demand | undefined
  #asking = false
  #ending: Cause = { by: 'rule:', reason: '' }
  #retryMs = FIRST_RETRY_MS
  #cancelWake: Cancel | undefined
  #stopped = false

  constructor(output: OutputConfig, options: StewardOptions) {
    this.output = output
    this.#options = options
    this.#refusals = new RefusalAlerts(output.id, options.notices, options.clock)
  }

  get wanted(): boolean {
    return this.#claims.all().some(claim => claim.kind !== 'stop')
  }

  waits(rule: string): boolean {
    return this.#claims.all('waiting').some(claim => claim.rule === rule)
  }

  want(wish: Wish): void {
    this.#claims.add(wish)
    this.#options.unsettled()
  }

  /** Ends the rule's hold and what it still waits for. Its runs go on, unless `runs` says otherwise. */
  withdraw(rule: string, reason: string, runs: 'finish' | 'end'): void {
    this.#refusals.forget(rule)
    if (!this.#claims.withdraw(rule, runs)) return
    this.#ending = causeOf(rule, reason)
    this.#options.unsettled()
  }

  /** Makes whatever the output is doing the rules' to continue or to end. A run in its last moments ends by itself. */
  takeOver(rule: string, reason: string): void {
    const { leftMs = Infinity } = this.#options.switches.state(this.output.id)
    if (leftMs <= LAST_MOMENTS_MS && !this.wanted) return
    this.#ours ||= this.#isAway()
    this.#ending = causeOf(rule, reason)
    this.#options.unsettled()
  }

  /** Hears of every action that was done, on any output. */
  observe(action: Action): void {
    if (action.output !== this.output.id) {
      // It may have been the other half of an interlock.
      if (action.changed && this.#claims.all('waiting').length > 0) this.#options.unsettled()
    } else if (!isByRule(action)) {
      this.#ours = false
      this.#asked = undefined
      this.#claims.interrupt()
      this.#options.unsettled()
    } else if (action.on !== this.output.safe) {
      this.#ours = true
      this.#start(this.#claims.all('asked'))
    }
  }

  settle(): void {
    if (this.#stopped) return
    this.#cancelWake?.()
    const now = this.#options.clock.monotonic()
    for (const { rule, forMs = 0 } of this.#claims.expire(now))
      this.#ending = causeOf(rule, `for ${formatDuration(forMs)}`)
    const overridden = this.#options.overridden()
    if (!overridden) this.#obeyStops()
    const demand = this.#claims.demand(now)
    if (overridden ? this.#claims.all('waiting').length === this.#claims.all().length : !demand)
      this.#returnToSafe()
    else if (demand && !overridden && !this.#asking && (this.#ours || !this.#isAway())) this.#meet(demand)
  }

  stop(): void {
    this.#stopped = true
    this.#cancelWake?.()
  }

  #obeyStops(): void {
    for (const stop of this.#claims.remove(claim => claim.kind === 'stop')) {
      this.#ours ||= this.#isAway()
      this.#ending = causeOf(stop.rule, stop.reason())
      for (const { rule } of this.#claims.remove(claim => claim.kind === 'run')) this.#refusals.granted(rule)
    }
  }

  #returnToSafe(): void {
    if (!this.#ours) return
    const command = { output: this.output.id, on: this.output.safe }
    // Only a compressor's rest can put this off.
    const restMs = this.#options.switches.wouldRefuse(command)?.retryInMs
    if (restMs) return this.#wakeIn(restMs)
    this.#ours = false
    this.#asked = undefined
    this.#send(command, this.#ending, refusal => {
      if (!refusal) return
      this.#ours = this.#isAway()
      this.#retry(refusal)
    })
  }

  #meet(demand: Demand): void {
    const { longest, forMs, level } = demand
    const waiting = this.#claims.all('waiting')
    if (longest === this.#asked?.longest && level === this.#asked.level) {
      this.#start(waiting)
      // The guard's timer ends the longest run. A shorter one may have set the level.
      const ends = this.#claims.all().map(claim => (claim === longest ? Infinity : claim.endsAt))
      return this.#wakeIn(Math.min(...ends) - this.#options.clock.monotonic())
    }
    const command = { output: this.output.id, on: !this.output.safe, forMs, level }
    const known = waiting.every(claim => claim.explained) && this.#options.switches.wouldRefuse(command)
    if (known) return this.#refused(known)
    for (const claim of waiting) claim.stage = 'asked'
    const speaker = waiting.includes(longest) ? longest : (waiting[0] ?? longest)
    this.#ours = true
    this.#asking = true
    this.#asked = demand
    this.#send(command, causeOf(speaker.rule, speaker.reason()), refusal => this.#answered(refusal))
  }

  #answered(refusal: Refusal | undefined): void {
    this.#asking = false
    if (!refusal) {
      this.#retryMs = FIRST_RETRY_MS
      return this.#options.unsettled()
    }
    this.#ours &&= this.#isAway()
    this.#asked = undefined
    this.#claims.refuse()
    if (refusal.code === 'CANCELLED') this.#options.unsettled()
    else this.#refused(refusal)
  }

  #start(claims: readonly Claim[]): void {
    for (const claim of claims) {
      this.#claims.start(claim, this.#options.clock.monotonic())
      this.#refusals.granted(claim.rule)
    }
  }

  #refused(refusal: Refusal): void {
    for (const claim of this.#claims.all('waiting')) {
      claim.explained = true
      this.#refusals.tell(claim.rule, refusal, claim.startBy === undefined ? 'raise' : 'announce')
    }
    this.#retry(refusal)
  }

  #retry({ retryInMs }: Refusal): void {
    this.#wakeIn(retryInMs || this.#retryMs)
    if (!retryInMs) this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS)
  }

  #wakeIn(ms: number): void {
    this.#cancelWake?.()
    if (ms < Infinity) this.#cancelWake = this.#options.clock.after(Math.ceil(ms), this.#options.unsettled)
  }

  #send(command: Command, cause: Cause, answered: (refusal: Refusal | undefined) => void): void {
    const failed = (error: unknown): Refusal => {
      this.#options.log.error('A rule could not switch an output', {
        output: command.output,
        error: messageOf(error),
      })
      return { code: 'HARDWARE' }
    }
    void this.#options.switches
      .set(command, cause)
      .then(action => (action.outcome === 'done' ? undefined : action), failed)
      .then(refusal => this.#stopped || answered(refusal))
  }

  #isAway(): boolean {
    return this.#options.switches.state(this.output.id).on !== this.output.safe
  }
}

function causeOf(rule: string, reason: string): Cause {
  return { by: `rule:${rule}`, reason }
}
