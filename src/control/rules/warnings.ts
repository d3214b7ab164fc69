/** Rules that are valid, but that an owner is unlikely to mean. */
import { untimedRunOf } from '../../base/profile/outputs.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import { type RuleConfig, type RuleConfigs, stoppedBy, switchingsOf } from './rule-config.ts'

export function ruleWarnings(rules: RuleConfigs, profile: BaseProfile): string[] {
  const names = new Names(profile)
  const all = Object.values(rules).flatMap(rule => switchingsOf(rule, profile))
  const turnedOff = new Set(all.flatMap(({ output, on }) => (on ? [] : output)))
  return Object.entries(rules).flatMap(([id, rule]) => [
    ...untimedStarts(rule, names)
      .filter(output => !turnedOff.has(output))
      .map(
        output =>
          `Rule ${id} turns on ${output} with no time, and nothing stops it. Add for, or give ${output} a maxOn, which may be forever.`,
      ),
    ...overlongSteps(rule, names).map(
      output => `Rule ${id} asks for more than the maxOn of ${output}, so the guard will cut each run short.`,
    ),
    ...(judgesOnlyItsOutputs(rule, names)
      ? [
          `Rule ${id} is judged as if what it stops were running, and it reads nothing else, so its condition never changes. Add for, or use interlock.`,
        ]
      : []),
  ])
}

function untimedStarts(rule: RuleConfig, names: Names): string[] {
  return switchingsOf(rule, names).flatMap(({ output, on, forMs }) =>
    on && forMs === undefined && untimedRunOf(names.output(output)) ? output : [],
  )
}

function overlongSteps(rule: RuleConfig, names: Names): string[] {
  return switchingsOf(rule, names).flatMap(({ output, on, forMs = 0 }) =>
    on && forMs > (names.output(output).maxOn ?? Infinity) ? output : [],
  )
}

function judgesOnlyItsOutputs(rule: RuleConfig, names: Names): boolean {
  if (rule.when === undefined || rule.for || rule.during || rule.days) return false
  const stopped = stoppedBy(rule, names).map(({ id }) => id)
  return parseCondition(rule.when, names).terms.every(
    term => term.kind === 'output' && stopped.includes(term.output),
  )
}
