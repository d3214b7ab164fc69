import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Notices } from '../../base/notices.ts'
import { type Chatter, STEADY_MS } from './chatter.ts'
import type { OutputClaims } from './claims.ts'
import type { ManualControl } from './manual-control.ts'
import { protects, type Requester } from './requester.ts'
import type { Stops } from './stops.ts'
import type { Message } from '../../base/messages.ts'
import { deviceText, durationText } from '../../base/texts.ts'
import { texts } from '../texts.ts'

export const pauseKey = (output: string): string => `paused:${output}`
export const restKey = (output: string): string => `stopped:${output}`
export const chatterKey = (output: string): string => `chatter:${output}`

interface StateAlertsOptions {
  readonly claims: OutputClaims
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

  /** Notes that a rule has decided. Until then, after a restart, rules may just be waiting for sensors. */
  ruleWithdrew(): void {
    this.#heardFromRules = true
  }

  update(output: OutputConfig, requesters: readonly Requester[], running: boolean): void {
    const { notices, stops, manual, chatter, hasAlert } = this.#options
    const { id } = output
    const { rest } = stops
    const name = deviceText({ id })
    const warn = (key: string, message: Message): void => notices.raise({ key, severity: 'warning', message })
    const shutOut = requesters
      .filter(each => this.#isShutOut(each, output, running) && protects(each, output))
      .map(each => each.id)

    if (shutOut.length > 0) warn(pauseKey(id), texts.paused({ output: name, rules: shutOut.join(', ') }))
    else if (this.#heardFromRules || manual.changesInMs === Infinity) notices.resolve(pauseKey(id))

    if (rest?.faults && !hasAlert(rest.rule))
      warn(restKey(id), texts.resting({ rule: rest.rule, output: name, reason: rest.reason }))
    else notices.resolve(restKey(id))

    if (!chatter.noticed) return notices.resolve(chatterKey(id))
    const time = durationText(STEADY_MS)
    warn(chatterKey(id), texts.chattering({ rule: chatter.rule, output: name, time }))
  }

  /** Whether the rule wants the output on while a person keeps it off. */
  #isShutOut(
    { id: rule, holds }: Requester,
    { id, safe, manualFor }: OutputConfig,
    running: boolean,
  ): boolean {
    const { manual, claims } = this.#options
    // An output whose safe state is on is meant to be on whenever no rule holds it off.
    if (safe) return manual.running && !claims.wanted && holds.includes(id)
    if (manual.pause) return !running && claims.waitingRules.includes(rule)
    // A short silence is ordinary and needs no alert, but a long one can be forgotten.
    return manual.silenceLeftMs(rule) > manualFor
  }
}
