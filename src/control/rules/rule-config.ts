import type { DailyWindow } from '../../base/profile/fields.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Severity } from '../../base/notices.ts'
import type { Weekday } from './calendar.ts'
import type { Names } from '../expressions/names.ts'

/** One item of `then`: exactly one of `turnOn`, `turnOff` and `alert`. */
export interface Step {
  readonly turnOn?: string
  readonly turnOff?: string
  readonly for?: number
  readonly level?: number
  readonly alert?: string
  /** The alert's text in Russian. */
  readonly ru?: string
  readonly severity?: Severity
}

/** A rule as the profile has it, with durations in milliseconds. docs/reference/rules.md explains each key. */
export interface RuleConfig {
  readonly when?: string
  readonly for?: number
  readonly until?: string
  readonly during?: readonly DailyWindow[]
  readonly days?: readonly Weekday[]
  /** Each as `06:30`. */
  readonly at?: readonly string[]
  readonly cron?: string
  /** `skip`, or a duration such as `2h`. */
  readonly missed?: string
  readonly hold?: readonly string[]
  readonly holdOff?: readonly string[]
  readonly level?: number
  readonly then?: readonly Step[]
  readonly repeat?: number
  readonly onFailure?: 'release' | 'keep' | 'act'
}

export type RuleConfigs = Readonly<Record<string, RuleConfig>>

/** In an alert's text, `{soil}` stands for that channel's value. */
export const PLACEHOLDER = /\{(\p{L}[\p{L}\d_.-]*)\}/gu

export function isScheduled({ at, cron }: RuleConfig): boolean {
  return at !== undefined || cron !== undefined
}

export function heldBy({ hold = [], holdOff = [] }: RuleConfig): string[] {
  return [...hold, ...holdOff]
}

/** Whether a step returns its output to the safe state. */
export function makesSafe({ turnOn }: Step, { safe }: OutputConfig): boolean {
  return (turnOn !== undefined) === safe
}

/** The outputs that the rule's steps make safe, or else those that they start. */
function outputsOfSteps({ then = [] }: RuleConfig, names: Names, safe: boolean): OutputConfig[] {
  return then.flatMap(step => {
    const id = step.turnOn ?? step.turnOff
    return id !== undefined && makesSafe(step, names.output(id)) === safe ? names.output(id) : []
  })
}

/** The outputs for which it is a stop rule: it ends their runs and refuses their starts while it lasts. */
export function stoppedBy(rule: RuleConfig, names: Names): OutputConfig[] {
  return rule.when === undefined || isScheduled(rule) ? [] : outputsOfSteps(rule, names, true)
}

export function startedBy(rule: RuleConfig, names: Names): string[] {
  return [...heldBy(rule), ...outputsOfSteps(rule, names, false).map(({ id }) => id)]
}

/** Every output that the rule can switch. */
export function switchedBy(rule: RuleConfig): string[] {
  return [...heldBy(rule), ...(rule.then ?? []).flatMap(step => step.turnOn ?? step.turnOff ?? [])]
}
