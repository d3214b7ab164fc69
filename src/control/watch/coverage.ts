/** What a profile's rules already say about a channel's limits. */
import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Side } from '../../base/protocol/excursion.ts'
import type { Severity } from '../../base/notices.ts'
import { type Condition, type Expression, thresholdsOf } from '../expressions/expression.ts'
import type { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import { isScheduled, type RuleConfig, type RuleConfigs, stepsOf } from '../rules/rule-config.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'

export interface AlertingRule {
  readonly key: string
  readonly severity: Severity
  readonly config: RuleConfig
  readonly when: Condition
}

/** A rule that alerts whenever the channel stays past `threshold` for `afterMs`. */
export interface Cover {
  readonly threshold: number
  readonly afterMs: number
  readonly severity: Severity
}

export function alertingRules(rules: RuleConfigs, names: Names): AlertingRule[] {
  return Object.entries(rules).flatMap(([id, config]) => {
    const [alert] = stepsOf(config, names).flatMap(step => step.alert ?? [])
    if (!alert || config.when === undefined || isScheduled(config)) return []
    return { key: ruleKey(id), severity: alert.severity, config, when: parseCondition(config.when, names) }
  })
}

export function reads({ when }: AlertingRule, { id }: ChannelConfig): boolean {
  return when.terms.some(term => term.kind !== 'output' && term.channel.id === id)
}

/** Finds the first rule to alert when the channel passes this limit. Part-time rules do not count. */
export function coverOf(
  rules: readonly AlertingRule[],
  { id }: ChannelConfig,
  side: Side,
): Cover | undefined {
  const covers = rules.flatMap(({ config, when, severity }) => {
    if (config.during || config.days) return []
    return when.terms.flatMap(term => {
      if (term.kind === 'output' || term.kind === 'rate' || term.channel.id !== id) return []
      const afterMs = (config.for ?? 0) + ('spanMs' in term ? term.spanMs : 0)
      return sufficient(when.root)
        .flatMap(comparison => thresholdsOf(comparison, term))
        .flatMap(({ [side]: threshold }) => (threshold === undefined ? [] : { threshold, afterMs, severity }))
    })
  })
  const outwards = side === 'max' ? 1 : -1
  return covers.toSorted((a, b) => outwards * (a.threshold - b.threshold) || a.afterMs - b.afterMs)[0]
}

/** The comparisons that make a condition true by themselves. */
function sufficient(node: Expression): Expression[] {
  if (node.kind !== 'operation') return []
  if (node.operator === 'or') return [node.left, node.right].flatMap(sufficient)
  return /[<>]/.test(node.operator) ? [node] : []
}
