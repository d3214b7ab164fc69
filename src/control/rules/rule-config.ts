import type { DailyWindow } from '../../base/profile/fields.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Weekday } from './calendar.ts'
import type { Names } from '../expressions/names.ts'
import type { Step, StepAlert, StepKind, Switching } from '../steps/kind.ts'
import { type AddedSteps, kindOf, stepKindsOf } from '../steps/kinds.ts'

/** A rule as the profile has it, with durations in milliseconds. docs/reference/rules.md explains each key. */
export interface RuleConfig {
  readonly when?: string
  readonly for?: number
  readonly until?: string
  readonly during?: readonly DailyWindow[]
  readonly days?: readonly Weekday[]
  /** Each time is written like `06:30`. */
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

export function isScheduled({ at, cron }: RuleConfig): boolean {
  return at !== undefined || cron !== undefined
}

export function heldBy({ hold = [], holdOff = [] }: RuleConfig): string[] {
  return [...hold, ...holdOff]
}

/** A step with what its kind says of it. */
export interface RuleStep {
  readonly kind: StepKind
  readonly input: Step
  readonly switches: readonly Switching[]
  readonly alert: StepAlert | undefined
}

export function stepOf(input: Step, profile: AddedSteps): RuleStep {
  const kind = kindOf(input, stepKindsOf(profile))
  return { kind, input, switches: kind.switches?.(input) ?? [], alert: kind.raises?.(input) }
}

export function stepsOf({ then = [] }: RuleConfig, profile: AddedSteps): RuleStep[] {
  return then.map(input => stepOf(input, profile))
}

export function switchingsOf(rule: RuleConfig, profile: AddedSteps): Switching[] {
  return stepsOf(rule, profile).flatMap(({ switches }) => switches)
}

/** Whether the step returns its output to the safe state. */
export function makesSafe({ output, on }: Switching, names: Names): boolean {
  return on === names.output(output).safe
}

/** The outputs that the rule's steps make safe, or else those that they start. */
function outputsOfSteps(rule: RuleConfig, names: Names, safe: boolean): OutputConfig[] {
  return switchingsOf(rule, names).flatMap(it =>
    makesSafe(it, names) === safe ? names.output(it.output) : [],
  )
}

/** The outputs for which this is a stop rule, which ends their runs and refuses their starts. */
export function stoppedBy(rule: RuleConfig, names: Names): OutputConfig[] {
  return rule.when === undefined || isScheduled(rule) ? [] : outputsOfSteps(rule, names, true)
}

export function startedBy(rule: RuleConfig, names: Names): string[] {
  return [...heldBy(rule), ...outputsOfSteps(rule, names, false).map(({ id }) => id)]
}

/** Every output that the rule can switch. */
export function switchedBy(rule: RuleConfig, profile: AddedSteps): string[] {
  return [...heldBy(rule), ...switchingsOf(rule, profile).map(({ output }) => output)]
}
