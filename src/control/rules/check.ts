/** Finds what is wrong with rules whose keys are each well formed, by comparing them with the profile. */
import type { BaseProfile, OutputConfig } from '../../base/profile/profile.ts'
import type { SectionProblem } from '../../base/profile/section.ts'
import { HerculesError } from '../../base/errors.ts'
import { cronSchedule, isOpen, within } from './calendar.ts'
import { readTimeOfDay } from '../../base/profile/fields.ts'
import { DAY, MINUTE } from '../../base/duration.ts'
import { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import {
  heldBy,
  isScheduled,
  makesSafe,
  type RuleConfig,
  type RuleConfigs,
  type RuleStep,
  stepOf,
} from './rule-config.ts'
import type { Switching } from '../steps/kind.ts'

const SHORTEST_RUN_MS = 100
const LONGEST_RUN_MS = 365 * DAY

type Path = SectionProblem['path']
/** Runs one check, and notes its complaint under `path`. */
type Attempt = (path: Path, check: () => unknown) => void

export function checkRules(rules: RuleConfigs, profile: BaseProfile): SectionProblem[] {
  const names = new Names(profile)
  return Object.entries(rules).flatMap(([id, rule]) =>
    problemsOf(['rules', id], attempt => checkRule(rule, names, attempt)),
  )
}

/** The complaints of every check that `checks` attempts, under `base`. */
export function problemsOf(base: Path, checks: (attempt: Attempt) => void): SectionProblem[] {
  const problems: SectionProblem[] = []
  checks((path, check) => {
    try {
      check()
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      problems.push({ path: [...base, ...path], code: error.code, message: error.message })
    }
  })
  return problems
}

function checkRule(rule: RuleConfig, names: Names, attempt: Attempt): void {
  const steps: RuleStep[] = []
  rule.then?.forEach((written, index) =>
    attempt(['then', index], () => {
      const step = stepOf(written, names)
      steps.push(step)
      attempt(['then', index, step.kind.key], () => checkStep(step, names))
    }),
  )
  for (const [path, message] of misfits(rule, steps)) attempt(path, () => refuse(message))
  for (const key of ['when', 'until'] as const) {
    const text = rule[key]
    if (text !== undefined) attempt([key], () => parseCondition(text, names))
  }
  for (const key of ['hold', 'holdOff'] as const) {
    rule[key]?.forEach((id, index) => attempt([key, index], () => checkHold(rule, key, names.output(id))))
  }
}

/** Keys that are missing, or that mean nothing beside the others. */
function* misfits(rule: RuleConfig, steps: readonly RuleStep[]): Generator<[Path, string]> {
  const has = (key: keyof RuleConfig): boolean => rule[key] !== undefined
  if (!has('then') && heldBy(rule).length === 0) yield [[], 'This rule does nothing. Add hold or then.']
  if (has('level') && !has('hold'))
    yield [['level'], 'This level is for hold. For turnOn, put it beside that key.']
  if (has('onFailure') && !has('when'))
    yield [['onFailure'], 'This rule has no input that could fail. Add when, or remove onFailure.']
  const outputs = [...heldBy(rule), ...steps.flatMap(({ switches }) => switches.map(it => it.output))]
  const twice = outputs.find((id, index, all) => all.indexOf(id) < index)
  if (twice)
    yield [
      [],
      `This rule switches ${twice} twice, and its steps all happen at once. Keep one; "for" switches back later.`,
    ]
  if (isScheduled(rule)) {
    yield* scheduleMisfits(rule)
    return
  }
  if (!has('when') && !has('during') && !has('days'))
    yield [[], 'Nothing starts this rule. Add when, during, at or cron.']
  else if (has('until') && !has('when'))
    yield [['until'], 'until ends what when started. Add when, or write when: not (…).']
  if (has('missed')) yield [['missed'], 'Only a schedule can miss a run. Add at or cron, or remove missed.']
  if (has('repeat') && steps.every(step => step.alert)) {
    yield [
      ['repeat'],
      'repeat is for turnOn and turnOff. A hold lasts, and a raised alert is repeated by the alerts section. Remove it.',
    ]
  }
}

function* scheduleMisfits(rule: RuleConfig): Generator<[Path, string]> {
  if (rule.at && rule.cron) yield [['cron'], 'A rule has one schedule. Keep either at or cron.']
  const fixes = {
    hold: 'Write then: [{ turnOn: …, for: 10m }], or use during in place of the schedule.',
    holdOff: 'Write then: [{ turnOff: …, for: 10m }], or use during in place of the schedule.',
    for: 'To say how long an output runs, put for beside turnOn.',
    until: 'Put for beside turnOn, or use during in place of the schedule.',
    repeat: 'List more times under at, or use cron.',
  }
  for (const key of ['hold', 'holdOff', 'for', 'until', 'repeat'] as const) {
    if (rule[key] !== undefined)
      yield [[key], `A schedule is a moment, so ${key} does not apply. ${fixes[key]}`]
  }
  const { during } = rule
  const shutOut = rule.at?.find(time => !isOpen({ during }, readTimeOfDay(time) * MINUTE, 'UTC'))
  if (shutOut) yield [['during'], `${shutOut} is outside these hours, so it would never run. Remove during.`]
  if (rule.cron && within(rule, cronSchedule(rule.cron, 'UTC'), 'UTC').next(0) === Infinity) {
    yield [
      ['cron'],
      'These times never fall within days and during, so the rule would never run. Remove those keys.',
    ]
  }
}

function checkHold(rule: RuleConfig, key: 'hold' | 'holdOff', output: OutputConfig): void {
  if (key === 'hold' && output.safe) {
    refuse(
      `${output.id} has safe: on, so it is on unless a rule holds it off. Write holdOff, with the condition for being off.`,
    )
  }
  if (key === 'holdOff' && !output.safe) {
    refuse(
      `${output.id} is off unless a rule turns it on. Add "and not (…)" to that rule, or give ${output.id} safe: on.`,
    )
  }
  if (key === 'hold') checkLevel(rule.level, output)
  const rival = heldBy(rule).find(other => output.interlock.includes(other) && other < output.id)
  if (rival)
    refuse(`${output.id} and ${rival} are interlocked, so they are never on together. Hold only one.`)
}

function checkStep({ kind, input, switches }: RuleStep, names: Names): void {
  for (const switching of switches) checkSwitching(switching, names)
  kind.check?.(input, names)
}

function checkSwitching(switching: Switching, names: Names): void {
  const { forMs, level } = switching
  const output = names.output(switching.output)
  if (makesSafe(switching, names) && (forMs ?? level) !== undefined) {
    refuse(
      `${output.id} is ${output.safe ? 'on' : 'off'} in its safe state, and stays so until something switches it. Remove ${forMs === undefined ? 'level' : 'for'}.`,
    )
  }
  if (forMs !== undefined && (forMs < SHORTEST_RUN_MS || forMs > LONGEST_RUN_MS))
    throw new HerculesError('BAD_DURATION', 'A rule runs an output for 100ms to 365d. Change for.')
  checkLevel(level, output)
}

function checkLevel(level: number | undefined, { id, dimmable }: OutputConfig): void {
  if (level === 0) refuse('A level of 0 is off. Write a level above 0.')
  if (level !== undefined && !dimmable)
    refuse(`${id} is only on or off. Remove level, or use the pwm driver.`)
}

function refuse(message: string): never {
  throw new HerculesError('BAD_RULE', message)
}
