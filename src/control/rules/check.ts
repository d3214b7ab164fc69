/** Finds what is wrong with rules and safeguards whose keys are each well formed, by comparing them with the profile. */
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
import type { Text } from '../../base/messages.ts'
import { effectOf } from '../safeguards/effect.ts'
import { problemTexts } from './problem-texts.ts'

const SHORTEST_RUN_MS = 100
const LONGEST_RUN_MS = 365 * DAY

type Path = SectionProblem['path']
/** Runs one check, and records its error under `path`. */
type Attempt = (path: Path, check: () => unknown) => void

export function checkRules(rules: RuleConfigs, profile: BaseProfile): SectionProblem[] {
  const names = new Names(profile)
  return Object.entries(rules).flatMap(([id, rule]) =>
    problemsOf(['rules', id], attempt => checkRule(rule, names, attempt)),
  )
}

export function checkSafeguards(profile: BaseProfile): SectionProblem[] {
  const names = new Names(profile)
  return profile.outputs.flatMap(({ id, requires, expect }) =>
    problemsOf(['devices', id], attempt => {
      requires.forEach((text, index) => attempt(['requires', index], () => parseCondition(text, names)))
      expect.forEach((each, index) => attempt(['expect', index], () => effectOf(each, names)))
    }),
  )
}

/** Collects the errors of every check that `checks` attempts, under the path `base`. */
function problemsOf(base: Path, checks: (attempt: Attempt) => void): SectionProblem[] {
  const problems: SectionProblem[] = []
  checks((path, check) => {
    try {
      check()
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      problems.push({ path: [...base, ...path], code: error.code, message: error.text })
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
function* misfits(rule: RuleConfig, steps: readonly RuleStep[]): Generator<[Path, Text]> {
  const has = (key: keyof RuleConfig): boolean => rule[key] !== undefined
  if (!has('then') && heldBy(rule).length === 0) yield [[], problemTexts.doesNothing]
  if (has('level') && !has('hold')) yield [['level'], problemTexts.strayLevel]
  if (has('onFailure') && !has('when')) yield [['onFailure'], problemTexts.cannotFail]
  const outputs = [...heldBy(rule), ...steps.flatMap(({ switches }) => switches.map(it => it.output))]
  const twice = outputs.find((id, index, all) => all.indexOf(id) < index)
  if (twice) yield [[], problemTexts.twice({ id: twice })]
  if (isScheduled(rule)) return yield* scheduleMisfits(rule)
  if (!has('when') && !has('during') && !has('days')) yield [[], problemTexts.noStart]
  else if (has('until') && !has('when')) yield [['until'], problemTexts.strayUntil]
  if (has('missed')) yield [['missed'], problemTexts.strayMissed]
  if (has('repeat') && steps.every(step => step.alert)) yield [['repeat'], problemTexts.strayRepeat]
}

function* scheduleMisfits(rule: RuleConfig): Generator<[Path, Text], void> {
  if (rule.at && rule.cron) yield [['cron'], problemTexts.twoSchedules]
  const fixes = {
    hold: problemTexts.useStep({ step: 'turnOn' }),
    holdOff: problemTexts.useStep({ step: 'turnOff' }),
    for: problemTexts.moveFor,
    until: problemTexts.useFor,
    repeat: problemTexts.moreTimes,
  }
  for (const key of ['hold', 'holdOff', 'for', 'until', 'repeat'] as const) {
    if (rule[key] !== undefined) yield [[key], problemTexts.notForSchedule({ key, fix: fixes[key] })]
  }
  const { during } = rule
  const shutOut = rule.at?.find(time => !isOpen({ during }, readTimeOfDay(time) * MINUTE, 'UTC'))
  if (shutOut) yield [['during'], problemTexts.outsideHours({ time: shutOut })]
  if (rule.cron && within(rule, cronSchedule(rule.cron, 'UTC'), 'UTC').next(0) === Infinity)
    yield [['cron'], problemTexts.neverOpen]
}

function checkHold(rule: RuleConfig, key: 'hold' | 'holdOff', output: OutputConfig): void {
  if (key === 'hold' && output.safe) refuse(problemTexts.heldSafeOn({ id: output.id }))
  if (key === 'holdOff' && !output.safe) refuse(problemTexts.heldSafeOff({ id: output.id }))
  if (key === 'hold') checkLevel(rule.level, output)
  const rival = heldBy(rule).find(other => output.interlock.includes(other) && other < output.id)
  if (rival) refuse(problemTexts.interlocked({ id: output.id, rival }))
}

function checkStep({ kind, input, switches }: RuleStep, names: Names): void {
  for (const switching of switches) checkSwitching(switching, names)
  kind.check?.(input, names)
}

function checkSwitching(switching: Switching, names: Names): void {
  const { forMs, level } = switching
  const output = names.output(switching.output)
  if (makesSafe(switching, names) && (forMs ?? level) !== undefined) {
    const key = forMs === undefined ? 'level' : 'for'
    refuse(problemTexts.alreadySafe({ id: output.id, on: output.safe, key }))
  }
  if (forMs !== undefined && (forMs < SHORTEST_RUN_MS || forMs > LONGEST_RUN_MS))
    throw new HerculesError('BAD_DURATION', problemTexts.runLength)
  checkLevel(level, output)
}

function checkLevel(level: number | undefined, { id, dimmable }: OutputConfig): void {
  if (level === 0) refuse(problemTexts.zeroLevel)
  if (level !== undefined && !dimmable) refuse(problemTexts.notDimmable({ id }))
}

function refuse(message: Text): never {
  throw new HerculesError('BAD_RULE', message)
}
