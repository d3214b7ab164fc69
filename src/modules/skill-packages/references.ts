/** Checks that the parts of a package fit each other, so that nothing is found wrong halfway through a run. */
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import type { JsonFile, Path } from './json-file.ts'
import { doubtAbout, statesCondition } from '../../assistant/triggers/mood.ts'
import { isNeed, type Parameter, type SkillFile, type Test } from './schema.ts'
import { LANGUAGES } from '../../assistant/triggers/slots.ts'
import { channelReadIn, NAME_IN_PROMPT, plainText } from './template.ts'
import { read as reading } from './answer-steps.ts'
import { conditionOf } from './conditions.ts'
import { fieldOf, inputOf, nameIn, outputsSwitchedBy, type PackageStep } from './steps.ts'
import { fill, namesIn } from '../../base/template.ts'
import { slotsIn, wordingsOf } from '../../assistant/triggers/trigger.ts'
import type { Switching } from '../../control/steps/kind.ts'
import { problems } from './problem-texts.ts'
import type { Text } from '../../base/messages.ts'

interface Draft extends Omit<SkillFile, 'steps'> {
  readonly steps: readonly PackageStep[]
  readonly names: ReadonlyMap<string, Parameter>
  readonly prompt: string | undefined
  readonly switchesOutputs: boolean
}

type At = (path: Path, check: () => unknown) => void

const AMOUNTS = ['number', 'duration'] as const
const DEVICES = ['channel', 'output'] as const
const ANY = [...AMOUNTS, ...DEVICES]

export function checkReferences(skill: Draft, file: JsonFile): void {
  const at: At = (path, check) => file.at(path, check)
  at([], () => checkForm(skill))
  for (const [name, parameter] of skill.parameters)
    at(['parameters', name], () => checkParameter(name, parameter, skill))
  for (const language of LANGUAGES) {
    skill.triggers[language].forEach((trigger, index) =>
      at(['triggers', language, index], () => checkTrigger(trigger, skill)),
    )
  }
  const read = new Set<string>()
  skill.steps.forEach((step, index) => {
    checkStep(step, skill, read, (path, check) => at(['steps', index, ...path], check))
    if (step.kind === reading && step.if === undefined) read.add(nameIn(step.written.read) ?? '')
  })
  skill.answer.forEach((answer, index) => {
    at(['answer', index, 'if'], () => checkCondition(answer.if, skill, read))
    for (const language of LANGUAGES)
      at(['answer', index, language], () => checkAnswer(answer[language], skill, read))
  })
}

export function checkTests(skill: Draft, tests: readonly Test[], file: JsonFile, within: Path): void {
  tests.forEach(({ say, given, switches, contains }, index) =>
    file.at([...within, index], () => {
      for (const slot of [say, ...contains].flatMap(it => namesIn(it))) lookUp(slot, DEVICES, skill)
      for (const { output } of switches) deviceIn(output, 'output', skill)
      for (const [name, state] of given)
        lookUp(name, state === 'on' || state === 'off' ? DEVICES : ['channel'], skill)
    }),
  )
}

function checkForm({ triggers, steps, prompt, answer, names }: Draft): void {
  if (triggers.en.length + triggers.ru.length === 0) fail(problems.noTrigger)
  if (steps.length > 0 === (prompt !== undefined)) fail(problems.stepsOrPrompt)
  if (prompt !== undefined && answer.length > 0) fail(problems.modelAnswers)
  const unknown = namesIn(prompt ?? '', NAME_IN_PROMPT).find(name => !names.has(name))
  if (unknown) fail(problems.unknownInPrompt({ name: unknown }))
}

function checkParameter(name: string, parameter: Parameter, { devices }: Draft): void {
  if (devices.has(name)) fail(problems.nameTwice)
  if (isNeed(parameter)) return
  const { min, max, default: usual = min } = parameter
  if (min > usual || usual > max) fail(problems.notRising)
}

function checkTrigger(trigger: string, skill: Draft): void {
  const isAmount = (slot: string): boolean => !isNeed(lookUp(slot, ANY, skill))
  for (const wording of wordingsOf(trigger)) {
    const slots = slotsIn(wording.text)
    for (const slot of slots) lookUp(slot, ANY, skill)
    for (const [name, parameter] of skill.parameters) {
      if (slots.includes(name) || (!isNeed(parameter) && parameter.default !== undefined)) continue
      fail(problems.leftOut({ text: wording.text, name, device: isNeed(parameter) }))
    }
    const switchesRegardless = skill.steps.some(step => step.kind.switches && step.if === undefined)
    if (switchesRegardless && statesCondition(wording)) {
      fail(problems.conditional({ text: wording.text }))
    }
    const doubt = skill.switchesOutputs ? doubtAbout(wording, isAmount) : undefined
    if (doubt) fail(problems.notAnOrder({ text: wording.text, doubt }))
  }
}

function checkStep(step: PackageStep, skill: Draft, read: ReadonlySet<string>, at: At): void {
  const { kind, written } = step
  const lacking = [kind.tool, kind.switches && 'set_output'].find(
    it => it && !skill.tools.some(tool => tool === it),
  )
  at([kind.key], () => lacking && fail(problems.noTool({ tool: lacking })))
  at(['if'], () => checkCondition(step.if, skill, read))
  const devices = Object.entries(kind.devices ?? {}).filter(([name]) => name in written)
  for (const [name, type] of devices) at([name], () => type && deviceIn(written[name], type, skill))
  // Only both ends of the ranges are tried, since a field that is valid at both is valid between them.
  for (const end of ['min', 'max'] as const) {
    const amount = (name: string): string => {
      const parameter = lookUp(name, AMOUNTS, skill)
      return isNeed(parameter) ? '' : plainText(parameter, parameter[end])
    }
    for (const name of Object.keys(kind.fields))
      if (!devices.some(([it]) => it === name)) at([name], () => fieldOf(step, name, amount))
    const input = inputOf(step, name => (isNeed(lookUp(name, ANY, skill)) ? `{${name}}` : amount(name)))
    for (const switching of kind.switches?.(input) ?? []) at([], () => checkSwitching(switching, step, skill))
  }
}

function checkSwitching({ output, level }: Switching, step: PackageStep, skill: Draft): void {
  if (!outputsSwitchedBy(step).includes(nameIn(output) ?? '')) fail(problems.unnamedOutput({ output }))
  const need = deviceIn(output, 'output', skill)
  if (level !== undefined && !(need.type === 'output' && need.dimmable))
    fail(problems.notDimmable({ output }))
}

function checkCondition(text: string | undefined, skill: Draft, read: ReadonlySet<string>): void {
  if (text === undefined) return
  try {
    conditionOf(text, name => {
      const channel = channelReadIn(name)
      return channel === undefined ? lookUp(name, ['number'], skill) : readChannel(channel, skill, read)
    })
  } catch (error) {
    if (!(error instanceof HerculesError && error.code === 'WRONG_TYPE')) throw error
    fail(problems.needsUnit({ cause: error.text }))
  }
}

function checkAnswer(template: string | undefined, skill: Draft, read: ReadonlySet<string>): void {
  for (const slot of namesIn(template ?? '')) {
    const channel = channelReadIn(slot)
    if (channel !== undefined) readChannel(channel, skill, read)
    else if (lookUp(slot, ANY, skill).type === 'output') {
      fail(problems.outputInAnswer({ slot }))
    }
  }
  const words = fill(template ?? '', () => ' ')
  if (/[{}]/.test(words)) fail(problems.loneBrace)
  if (/(?<![\p{L}\d]|\d\.)\d/u.test(words)) {
    fail(problems.numberInAnswer)
  }
}

function readChannel(name: string, skill: Draft, read: ReadonlySet<string>): Parameter {
  const need = lookUp(name, ['channel'], skill)
  return read.has(name) ? need : fail(problems.readFirst({ name }))
}

function deviceIn(written: unknown, type: (typeof DEVICES)[number], skill: Draft): Parameter {
  const name = nameIn(written)
  if (name !== undefined) return lookUp(name, [type], skill)
  return fail(problems.declare({ type }))
}

function lookUp(name: string, types: readonly Parameter['type'][], { names }: Draft): Parameter {
  const found = names.get(name)
  if (found) return types.includes(found.type) ? found : fail(problems.wrongType({ name, types }))
  const near = nearest(name, names.keys())
  return fail(problems.undeclared({ name, near: near ?? '' }))
}

function fail(message: Text): never {
  throw new HerculesError('BAD_SKILL', message)
}
