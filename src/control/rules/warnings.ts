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
  function* warningsOf(id: string, rule: RuleConfig): Generator<string> {
    const starts = switchingsOf(rule, names).filter(({ on }) => on)
    for (const { output, forMs } of starts)
      if (forMs === undefined && untimedRunOf(names.output(output)) && !turnedOff.has(output))
        yield `Rule ${id} turns on ${output} with no time, and nothing stops it. Add for, or give ${output} a maxOn, which may be forever.`
    for (const { output, forMs = 0 } of starts)
      if (forMs > (names.output(output).maxOn ?? Infinity))
        yield `Rule ${id} asks for more than the maxOn of ${output}, so the guard will cut each run short.`
    if (judgesOnlyItsOutputs(rule, names))
      yield `Rule ${id} is judged as if what it stops were running, and it reads nothing else, so its condition never changes. Add for, or use interlock.`
  }
  return Object.entries(rules).flatMap(([id, rule]) => [...warningsOf(id, rule)])
}

function judgesOnlyItsOutputs(rule: RuleConfig, names: Names): boolean {
  if (rule.when === undefined || rule.for || rule.during || rule.days) return false
  const stopped = stoppedBy(rule, names).map(({ id }) => id)
  return parseCondition(rule.when, names).terms.every(
    term => term.kind === 'output' && stopped.includes(term.output),
  )
}
