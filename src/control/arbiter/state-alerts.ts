import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Notices } from '../../base/notices.ts'
import type { Chatter } from './chatter.ts'
import type { Claims } from './claims.ts'
import type { ManualControl } from './manual-control.ts'
import { chatterKey, chatterNotice, pauseKey, pauseNotice, restKey, restNotice } from './notices.ts'
import { protects, type Requester } from './requester.ts'
import type { Stops } from './stops.ts'

interface StateAlertsOptions {
  readonly claims: Claims
  readonly manual: ManualControl
  readonly stops: Stops
  readonly chatter: Chatter
  readonly notices: Notices
  readonly hasAlert: (rule: string) => boolean
}

/** Keeps an alert raised while a pause shuts out protection, a rest follows a fault, or an input chatters. */
export class StateAlerts {
  readonly #options: StateAlertsOptions
  #heardFromRules = false

  constructor(options: StateAlertsOptions) {
    this.#options = options
  }

  /** After a restart, rules are silent until their sensors are read, which must not pass for their wanting nothing. */
  ruleWithdrew(): void {
    this.#heardFromRules = true
  }

  update(output: OutputConfig, requesters: readonly Requester[], running: boolean): void {
    const { notices, stops, manual, chatter, hasAlert } = this.#options
    const { id } = output
    const shutOut = requesters.filter(
      each => this.#isShutOut(each, output, running) && protects(each, output),
    )
    if (shutOut.length > 0)
      notices.raise(
        pauseNotice(
          id,
          shutOut.map(each => each.id),
        ),
      )
    else if (this.#heardFromRules || manual.changesInMs === Infinity) notices.resolve(pauseKey(id))
    if (stops.rest?.faults && !hasAlert(stops.rest.rule)) notices.raise(restNotice(id, stops.rest))
    else notices.resolve(restKey(id))
    if (chatter.noticed) notices.raise(chatterNotice(id, chatter.rule))
    else notices.resolve(chatterKey(id))
  }

  /** Whether the rule wants the output on while a person keeps it off. */
  #isShutOut(
    { id: rule, holds }: Requester,
    { id, safe, manualFor }: OutputConfig,
    running: boolean,
  ): boolean {
    const { manual, claims } = this.#options
    // Such an output is meant to be on whenever no rule holds it off.
    if (safe) return manual.running && !claims.wanted && holds.includes(id)
    if (manual.pause) return !running && claims.waitingRules.includes(rule)
    // An ordinary snooze is what the switch is for, but a long one can be forgotten.
    return manual.silenceLeftMs(rule) > manualFor
  }
}
