import type { BaseProfile } from '../../../base/profile/profile.ts'
import type { Term } from '../../../control/expressions/expression.ts'
import { Names } from '../../../control/expressions/names.ts'
import { termsOf } from '../vetting.ts'
import { type RuleConfig, type RuleConfigs, switchedBy } from '../../../control/rules/rule-config.ts'

/** What the rule reads, and what the outputs that it switches require. */
export function termsBearingOn(rule: RuleConfig, names: Names): Term[] {
  const required = switchedBy(rule, names).flatMap(id => names.output(id).requires)
  return [rule, ...required.map(when => ({ when }))].flatMap(each => termsOf(each, names))
}

/** The rules that can affect `rule` or be affected by it: through an output, an interlock, or one another. */
export function relatedRules(rule: RuleConfig, all: RuleConfigs, profile: BaseProfile): RuleConfigs {
  const names = new Names(profile)
  const touchedBy = (each: RuleConfig): string[] => [
    ...switchedBy(each, names).flatMap(id => [id, ...names.output(id).interlock]),
    ...termsBearingOn(each, names).flatMap(term => (term.kind === 'output' ? term.output : [])),
  ]
  const switching = Object.values(all).filter(each => switchedBy(each, names).length > 0)
  const others = new Map(switching.map(each => [each, touchedBy(each)]))
  const related = new Set([rule])
  // Iterating over a Set also visits the items that are added during the loop.
  const outputs = new Set(touchedBy(rule))
  for (const output of outputs) {
    for (const [other, touched] of others) {
      if (!touched.includes(output)) continue
      related.add(other)
      for (const id of touched) outputs.add(id)
    }
  }
  return Object.fromEntries(Object.entries(all).filter(([, each]) => related.has(each)))
}
