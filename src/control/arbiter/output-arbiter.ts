import type { Action, Cause, Command, Reason, Refusal } from '../action.ts'
import type { Commanded, Control, GuardedSwitches } from '../ports.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import { Timer } from '../../base/timer.ts'
import { Chatter } from './chatter.ts'
import { OutputClaims, type Wish } from './claims.ts'
import { GuardRequests, isByRule } from './guard-requests.ts'
import type { ManualControl } from './manual-control.ts'
import { protects, type Requester } from './requester.ts'
import { StateAlerts } from './state-alerts.ts'
import { type State, stateOf, STATES } from './states.ts'
import type { Stop, Stops } from './stops.ts'
import { WaitAlerts } from './wait-alerts.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'
import { finite } from '../../base/duration.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from '../rules/texts.ts'
import { both } from '../rules/reasons.ts'

export interface OutputArbiterOptions extends Uses<'notices' | 'clock' | 'timeline' | 'log'> {
  readonly manual: ManualControl
  readonly stops: Stops
  readonly switches: GuardedSwitches
  readonly isManual: (output: string) => boolean
  /** Whether this stop rule has an alert of its own to tell of a rest. */
  readonly hasAlert: (rule: string) => boolean
  readonly restEnded: (rule: string) => void
  /** Asks for `settle` to be called, once every rule has handled the present event. */
  readonly unsettled: () => void
}

/** A person's command that the guard has not answered yet. */
interface Pending {
  readonly command: Command
  readonly cause: Cause
  manualMs?: number
}

/** Decides between stop rules, people and the rules that want one output, by the table in `states.ts`. */
export class OutputArbiter {
  config: OutputConfig
  /** The rules that can start this output. */
  requesters: readonly Requester[] = []
  readonly #options: OutputArbiterOptions
  readonly #claims: OutputClaims
  readonly #alerts: WaitAlerts
  readonly #stateAlerts: StateAlerts
  readonly #requests: GuardRequests
  readonly #chatter: Chatter
  readonly #timer: Timer
  readonly #pending = new Set<Pending>()

  constructor(config: OutputConfig, options: OutputArbiterOptions) {
    const { manual, clock, unsettled } = options
    this.config = config
    this.#options = options
    this.#timer = new Timer(clock, unsettled)
    this.#chatter = new Chatter(clock)
    this.#claims = new OutputClaims(rule => manual.silenced.includes(rule))
    this.#alerts = new WaitAlerts({
      ...options,
      output: config.id,
      stoppedSince: () => options.stops.since,
      protects: rule => this.requesters.some(each => each.id === rule && protects(each, this.config)),
    })
    this.#stateAlerts = new StateAlerts({ ...options, claims: this.#claims, chatter: this.#chatter })
    this.#requests = new GuardRequests({
      ...options,
      output: () => this.config,
      claims: this.#claims,
      alerts: this.#alerts,
      timer: this.#timer,
    })
  }

  get state(): State {
    const { manual, stops } = this.#options
    return stateOf({
      stopped: stops.ending(manual.overrules) !== undefined,
      manual: manual.running || this.#pending.size > 0,
      paused: manual.pause !== undefined,
      resting: stops.restLeftMs > 0,
      chattering: this.#chatter.holdsBack,
    })
  }

  get wanted(): boolean {
    return this.#claims.wanted
  }

  get control(): Control {
    const { manual, stops } = this.#options
    const { rest, restLeftMs } = stops
    const pause = manual.pause
    return {
      manualLeftMs: this.requesters.length > 0 ? finite(manual.leftMs) || undefined : undefined,
      pause: pause && { ...pause, shutsOut: this.#claims.waitingRules },
      silenced: manual.silenced,
      silencedUntilOver: manual.silencedUntilOver,
      rest: rest && restLeftMs > 0 ? { rule: rest.rule, leftMs: restLeftMs } : undefined,
      chattering: this.#chatter.noticed,
    }
  }

  waits(rule: string): boolean {
    return this.#claims.waitingRules.includes(rule)
  }

  /** Whether rules still have to show that the fault which this stop rule found is gone. */
  restsFor(rule: string): boolean {
    const { rest } = this.#options.stops
    return rest?.rule === rule && rest.faults > 0
  }

  refusal({ overrules }: Command): Refusal | undefined {
    return this.#options.stops.refusal(overrules)
  }

  want(wish: Wish): void {
    // Schedules and `repeat` never count as chatter, because the owner chose their pace.
    const followsInput = wish.kind !== 'end' && wish.startBy === undefined && !wish.repeated
    if (followsInput && !this.wanted) this.#demandBegan(wish.rule)
    this.#claims.add(wish)
    this.#options.unsettled()
  }

  /** Ends the rule's hold and what it still waits for. Its runs go on, unless `runs` says otherwise. */
  withdraw(rule: string, reason: Reason, runs: 'finish' | 'end'): void {
    const urgent = runs === 'end'
    this.#stateAlerts.ruleWithdrew()
    this.#alerts.forget(rule)
    this.#options.manual.endSilences(silenced => silenced === rule)
    if (this.#claims.withdraw(rule, runs)) this.#requests.endsFor(rule, reason, { urgent })
    else if (urgent) this.#requests.hurry(rule)
    this.#options.unsettled()
  }

  addStop(stop: Stop): void {
    this.#options.stops.add(stop)
    this.#options.unsettled()
  }

  liftStop(rule: string): void {
    if (this.#options.stops.lift(rule)) this.reconsider()
  }

  /** Retries after a block may have gone. A flapping float switch counts as chatter: it wears relays too. */
  reconsider(): void {
    const [waiting] = this.#claims.all('waiting')
    if (waiting && !this.#requests.running) this.#demandBegan(waiting.rule)
    this.#options.unsettled()
  }

  /** Passes on a person's command. It takes the output from the rules only if the guard carries it out. */
  async command(command: Command, cause: Cause): Promise<Commanded> {
    const pending: Pending = { command, cause }
    this.#pending.add(pending)
    try {
      const action = await this.#options.switches.set(command, cause)
      return { action, manualMs: pending.manualMs }
    } finally {
      if (this.#pending.delete(pending)) this.#options.unsettled()
    }
  }

  /** Hands the output back to the rules, and returns whether anything was keeping it from them. */
  resume(): boolean {
    const { manual, stops } = this.#options
    const wasKept = manual.leftMs > 0 || manual.silenced.length > 0 || stops.restLeftMs > 0
    if (manual.expire(Infinity)) this.#handBack()
    this.#forgetRest()
    this.#options.unsettled()
    return wasKept
  }

  /** Silences the alarm's present causes that `match`, for `forMs` or for as long as they last. */
  silence(match: (requester: Requester) => boolean, forMs?: number): string[] {
    const causes = this.requesters
      .filter(each => this.#claims.isCause(each.id) && match(each))
      .map(({ id }) => id)
    this.#options.manual.silence(causes, forMs)
    for (const rule of causes)
      this.#requests.endsFor(rule, { reason: 'silenced', why: texts.silenced }, { urgent: true })
    this.#options.unsettled()
    return causes
  }

  unsilence(match: (requester: Requester) => boolean): void {
    const matches = (rule: string): boolean => this.requesters.some(each => each.id === rule && match(each))
    if (this.#options.manual.endSilences(matches)) this.#options.unsettled()
  }

  /** Hears of every action that was done, on any output. */
  observe(action: Action): void {
    if (action.output !== this.config.id) {
      // The output that moved may be interlocked with this one, so waiting claims are tried again.
      if (action.changed && this.#claims.all('waiting').length > 0) this.#options.unsettled()
      return
    }
    const started = action.on !== this.config.safe
    if (started && action.changed && isByRule(action)) this.#chatter.started()
    if (!started && action.changed) this.#runEnded(action)
    this.#requests.observe(action)
    for (const pending of this.#pending) if (answers(action, pending)) this.#obey(pending, action)
    this.#options.unsettled()
  }

  settle(): void {
    const { manual, stops } = this.#options
    this.#timer.cancel()
    this.#requests.expire()
    if (manual.expire()) this.#handBack()
    this.#reviewRest()
    const { run, demand: fate } = STATES[this.state]
    const stop = stops.ending(manual.overrules)
    if (run === 'follows demand') this.#requests.obeyEnds()
    const demand = this.#claims.demand(this.#options.clock.monotonic())
    if (stop && run === 'ended' && this.#requests.running) this.#requests.endRun(stop.rule, stop.reason())
    else if (demand && fate !== 'waits') this.#requests.meet(demand)
    else if (!demand && run === 'follows demand') this.#requests.release()
    this.#stateAlerts.update(this.config, this.requesters, this.#requests.running)
    this.#timer.within(Math.min(manual.changesInMs, stops.restLeftMs || Infinity, this.#chatter.changesInMs))
  }

  stop(): void {
    this.#timer.stop()
    this.#requests.stop()
  }

  #demandBegan(rule: string): void {
    if (this.config.minOff !== 0) this.#chatter.demandBegan(rule)
  }

  #obey(pending: Pending, action: Action): void {
    const { manual } = this.#options
    const { command } = pending
    const { config } = this
    this.#pending.delete(pending)
    let ms = 0
    if (action.on !== config.safe) {
      ms = manual.started(command, action, config)
    } else if (config.kind === 'alarm') {
      const forMs = command.forMs ?? config.manualFor
      if (this.silence(() => true, forMs).length > 0) ms = forMs
    } else if (this.requesters.length > 0) {
      ms = manual.paused(command, action, config)
    }
    if (this.requesters.length > 0) pending.manualMs = finite(ms) || undefined
  }

  #runEnded({ by, reason, ranMs = 0 }: Action): void {
    const { manual, stops } = this.#options
    const stop = stops.ending(manual.overrules)
    if (stop && by === ruleKey(stop.rule)) stops.restAfter(stop, reason, this.wanted)
    else if (ranMs > (stops.rest?.forMs ?? Infinity) && manual.overrules.length === 0) this.#forgetRest()
    manual.runEnded()
  }

  /** A run that goes well past the time at which the stop rule struck shows that the fault is gone. */
  #reviewRest(): void {
    const { stops, manual, switches } = this.#options
    const { rest } = stops
    if (rest?.faults === 0 && stops.restLeftMs === 0) return this.#forgetRest()
    if (!rest || manual.overrules.length > 0) return
    const untilProvedMs = 2 * rest.forMs - (switches.awayMs(this.config.id) ?? -Infinity)
    if (untilProvedMs > 0) this.#timer.within(untilProvedMs)
    else if (!stops.ending([])) this.#forgetRest()
  }

  #forgetRest(): void {
    const { stops, restEnded } = this.#options
    const rule = stops.rest?.rule
    stops.forgetRest()
    if (rule !== undefined) restEnded(rule)
  }

  /** Gives the output back to a rule that holds it. With no such rule, it stays as it was left. */
  #handBack(): void {
    const holder = this.requesters.find(({ holds }) => holds.includes(this.config.id))
    if (!holder) return
    const reason = both({ reason: 'override ended', why: texts.handedBack }, holder.explain())
    this.#requests.takeOver(holder.id, reason)
  }
}

function answers(action: Action, { command, cause }: Pending): boolean {
  return action.on === command.on && action.by === cause.by && action.traceId === cause.traceId
}
