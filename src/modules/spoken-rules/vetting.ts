/** A proposed rule must pass every check that a profile's rule does, and it is allowed to do less. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import { validate } from '../../base/protocol/validate.ts'
import { HerculesError, textOf } from '../../base/errors.ts'
import { checkRules } from '../../control/rules/check.ts'
import { rulesSectionWith } from '../../control/rules/config.ts'
import type { Term } from '../../control/expressions/expression.ts'
import { Names } from '../../control/expressions/names.ts'
import { parseCondition } from '../../control/expressions/parser.ts'
import { type RuleConfig, type RuleConfigs, switchedBy } from '../../control/rules/rule-config.ts'
import { joined } from '../../base/texts.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'

const MAX_RULE_LENGTH = 1000
const LISTS = ['during', 'days', 'at', 'hold', 'holdOff', 'then']

export interface RuledProfile extends BaseProfile {
  readonly rules: RuleConfigs
}

/** A rule in the form that a profile has. */
export type Written = Readonly<Record<string, unknown>>

export interface NamedRule {
  readonly id: string
  readonly rule: RuleConfig
}

/** The unit of each channel (`%`) and the safe state of each output (`safe: off`) that a rule relies on. */
export type Meanings = Readonly<Record<string, string>>

/** Reads a rule as the profile loader does, which also takes a single value for a list of one. */
export function readRule(name: string, written: Written, profile: BaseProfile): NamedRule {
  if (JSON.stringify(written).length > MAX_RULE_LENGTH)
    refuse(`A proposed rule has at most ${MAX_RULE_LENGTH} characters as JSON. Split it.`)
  const entries = Object.entries(written).map(([key, value]): [string, unknown] => [
    key,
    LISTS.includes(key) ? [value].flat() : value,
  ])
  const [id, rule] =
    Object.entries(readSection({ [name]: Object.fromEntries(entries) }, profile))[0] ??
    refuse(`A rule cannot be called "${name}". Choose another name.`)
  return { id, rule }
}

/** Throws unless the rule can run under this profile. `approved` is what it meant when it was proposed. */
export function vet({ id, rule }: NamedRule, profile: RuledProfile, approved: Meanings = {}): Meanings {
  if (Object.hasOwn(profile.rules, id)) {
    throw new HerculesError('CONFLICT', texts.nameInProfile({ id }))
  }
  const problems = checkRules({ [id]: rule }, profile)
  if (problems.length > 0)
    refuse(joined(problems.map(({ path, message }) => joined([path.slice(1).join('.'), message], ': '))))
  const names = new Names(profile)
  const outputs = switchedBy(rule, names).map(output => names.output(output))
  const denied = outputs.find(({ byModel }) => byModel === 'deny')
  if (denied) {
    throw new HerculesError('MODEL_DENIED', texts.denied({ id: denied.id }))
  }
  const meanings = Object.fromEntries([
    ...outputs.map(output => [output.id, `safe: ${output.safe ? 'on' : 'off'}`] as const),
    ...termsOf(rule, names).flatMap(term =>
      term.kind === 'output' ? [] : [[term.channel.id, `unit: "${term.channel.unit}"`] as const],
    ),
  ])
  for (const [name, was] of Object.entries(approved))
    if (meanings[name] !== was) refuse(texts.meaningChanged({ name, was }))
  return meanings
}

export function termsOf({ when, until }: RuleConfig, names: Names): Term[] {
  return [when, until].flatMap(text => (text === undefined ? [] : parseCondition(text, names).terms))
}

function readSection(section: unknown, profile: BaseProfile): RuleConfigs {
  try {
    return validate(rulesSectionWith(profile).schema, section)
  } catch (error) {
    return refuse(textOf(error))
  }
}

function refuse(message: Text): never {
  throw new HerculesError('BAD_RULE', message)
}
