/** Rules that are valid, but that an owner is unlikely to mean. */
import { untimedRunOf } from '../../base/profile/outputs.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import { type RuleConfig, type RuleConfigs, stoppedBy } from './rule-config.ts'

export function ruleWarnings(rules: RuleConfigs, profile: BaseProfile): string[] {
  const names = new Names(profile)
  const turnedOff = new Set(Object.values(rules).flatMap(({ then = [] }) => then.map(step => step.turnOff)))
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

function untimedStarts({ then = [] }: RuleConfig, names: Names): string[] {
  return then.flatMap(({ turnOn, for: forMs }) =>
    turnOn !== undefined && forMs === undefined && untimedRunOf(names.output(turnOn)) ? turnOn : [],
  )
}

function overlongSteps({ then = [] }: RuleConfig, names: Names): string[] {
  return then.flatMap(({ turnOn, for: forMs = 0 }) =>
    turnOn !== undefined && forMs > (names.output(turnOn).maxOn ?? Infinity) ? turnOn : [],
  )
}

function judgesOnlyItsOutputs(rule: RuleConfig, names: Names): boolean {
  if (rule.when === undefined || rule.for || rule.during || rule.days) return false
  const stopped = stoppedBy(rule, names).map(({ id }) => id)
  return parseCondition(rule.when, names).terms.every(
    term => term.kind === 'output' && stopped.includes(term.output),
  )
}
