/** Checks that the parts of a package fit each other, so that nothing is found wrong halfway through a run. */
import { durationText, validate } from '../../base/protocol/validate.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import type { JsonFile, Path } from './json-file.ts'
import { doubtAbout, statesCondition } from '../../assistant/triggers/mood.ts'
import { isNeed, type Parameter, type SkillFile, type Step, type Test } from './schema.ts'
import { LANGUAGES } from '../../assistant/triggers/slots.ts'
import { channelReadIn, conditionOf, fillForTool, levelOf, periodOf } from './template.ts'
import { SLOT, slotsIn, type Value, wordingsOf } from '../../assistant/triggers/trigger.ts'

interface Draft extends SkillFile {
  readonly names: ReadonlyMap<string, Parameter>
  readonly prompt: string | undefined
  readonly switchesOutputs: boolean
}

/** Runs a check, and gives its problem a place. */
type At = (path: Path, check: () => unknown) => void

const AMOUNTS = ['number', 'duration'] as const
const DEVICES = ['channel', 'output'] as const
const ANY = [...AMOUNTS, ...DEVICES]

export function checkReferences(skill: Draft, file: JsonFile): void {
  const at = placing(file)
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
    if (step.tool === 'read_channel' && step.if === undefined) read.add(step.channel.slice(1, -1))
  })
  skill.answer.forEach((answer, index) => {
    at(['answer', index, 'if'], () => checkCondition(answer.if, skill, read))
    for (const language of LANGUAGES)
      at(['answer', index, language], () => checkAnswer(answer[language], skill, read))
  })
}

export function checkTests(skill: Draft, tests: readonly Test[], file: JsonFile, within: Path): void {
  tests.forEach(({ say, given, switches, contains }, index) =>
    placing(file)([...within, index], () => {
      for (const slot of [say, ...contains].flatMap(slotsIn)) lookUp(slot, DEVICES, skill)
      for (const { output } of switches) deviceIn(output, 'output', skill)
      for (const [name, state] of given)
        lookUp(name, state === 'on' || state === 'off' ? DEVICES : ['channel'], skill)
    }),
  )
}

function checkForm({ triggers, steps, prompt, answer, names }: Draft): void {
  if (triggers.en.length + triggers.ru.length === 0) fail('Give it a trigger in "en" or "ru".')
  if (steps.length > 0 === (prompt !== undefined))
    fail('A skill has either "steps" or a prompt.md. Give it one of them.')
  if (prompt !== undefined && answer.length > 0) fail('With a prompt.md, the model answers. Remove "answer".')
  // Braces around anything but a name, such as a sample of JSON, are the prompt's own text.
  const unknown = slotsIn(prompt ?? '').find(slot => /^[\w.]+$/.test(slot) && !names.has(slot))
  if (unknown) fail(`prompt.md uses {${unknown}}. Add it under "parameters" or "devices".`)
}

function checkParameter(name: string, parameter: Parameter, { devices }: Draft): void {
  if (devices.has(name)) fail('A device has this name too. Rename one.')
  if (isNeed(parameter)) return
  const { min, max, default: usual = min } = parameter
  if (min > usual || usual > max) fail('Put "min", "default" and "max" in rising order.')
}

function checkTrigger(trigger: string, skill: Draft): void {
  const isAmount = (slot: string): boolean => !isNeed(lookUp(slot, ANY, skill))
  for (const wording of wordingsOf(trigger)) {
    const slots = slotsIn(wording.text)
    for (const slot of slots) lookUp(slot, ANY, skill)
    for (const [name, parameter] of skill.parameters) {
      if (slots.includes(name) || (!isNeed(parameter) && parameter.default !== undefined)) continue
      const other = isNeed(parameter) ? 'move it to "devices"' : 'give it a "default"'
      fail(`"${wording.text}" leaves out {${name}}. Add it, or ${other}.`)
    }
    const switchesRegardless = skill.steps.some(step => step.tool === 'set_output' && step.if === undefined)
    if (switchesRegardless && statesCondition(wording)) {
      fail(`"${wording.text}" reads as a condition. Give each set_output step an "if", or reword it.`)
    }
    const doubt = skill.switchesOutputs ? doubtAbout(wording, isAmount) : undefined
    if (doubt)
      fail(`"${wording.text}" reads as ${doubt}, and this skill switches at once. Word it as a plain order.`)
  }
}

function checkStep(step: Step, skill: Draft, read: ReadonlySet<string>, at: At): void {
  at(['tool'], () => skill.tools.includes(step.tool) || fail(`Add ${step.tool} to "tools".`))
  at(['if'], () => checkCondition(step.if, skill, read))
  if ('channel' in step) at(['channel'], () => deviceIn(step.channel, 'channel', skill))
  if ('output' in step) at(['output'], () => deviceIn(step.output, 'output', skill))
  if ('period' in step) at(['period'], () => extremesOf(step.period, skill).forEach(periodOf))
  if (step.tool !== 'set_output') return
  at(['for'], () => extremesOf(step.for, skill).forEach(text => validate(durationText, text)))
  at(['level'], () => {
    const need = deviceIn(step.output, 'output', skill)
    const dims = need.type === 'output' && need.dimmable
    if (step.level !== undefined && !dims) fail(`Give ${step.output} "dimmable": true, or leave out "level".`)
    extremesOf(step.level, skill).forEach(levelOf)
  })
}

/** The argument with its parameters at their least and at their greatest. */
function extremesOf(template: string | undefined, skill: Draft): string[] {
  if (template === undefined) return []
  return (['min', 'max'] as const).map(end => {
    const values = slotsIn(template).map((slot): [string, Value] => {
      const parameter = lookUp(slot, AMOUNTS, skill)
      return [slot, isNeed(parameter) ? '' : parameter[end]]
    })
    return fillForTool(template, skill.names, new Map(values))
  })
}

function checkCondition(text: string | undefined, skill: Draft, read: ReadonlySet<string>): void {
  if (text === undefined) return
  const { channel, parameter, isBinary } = conditionOf(text)
  const need = readChannel(channel, skill, read)
  if (parameter !== undefined) lookUp(parameter, ['number'], skill)
  if (!isBinary && need.type === 'channel' && need.unit === undefined) {
    fail(`Give ${channel} a "unit": the same number means something else in volts or in °F.`)
  }
}

function checkAnswer(template: string | undefined, skill: Draft, read: ReadonlySet<string>): void {
  for (const slot of slotsIn(template ?? '')) {
    const channel = channelReadIn(slot)
    if (channel !== undefined) readChannel(channel, skill, read)
    else if (lookUp(slot, ANY, skill).type === 'output') {
      fail(`An answer may not speak of an output. Remove {${slot}}: the agent says itself what outputs do.`)
    }
  }
  const words = template?.replace(SLOT, ' ') ?? ''
  if (/[{}]/.test(words)) fail('A brace has no pair.')
  if (/(?<![\p{L}\d]|\d\.)\d/u.test(words)) {
    fail('A number in an answer could pass for a reading. Use {name.value}, or a parameter with a "default".')
  }
}

function readChannel(name: string, skill: Draft, read: ReadonlySet<string>): Parameter {
  const need = lookUp(name, ['channel'], skill)
  return read.has(name) ? need : fail(`Read {${name}} first, in a read_channel step that has no "if".`)
}

function deviceIn(text: string, type: (typeof DEVICES)[number], skill: Draft): Parameter {
  const [, name] = /^\{(\w+)\}$/.exec(text) ?? []
  if (name !== undefined) return lookUp(name, [type], skill)
  return fail(`Declare the ${type} under "devices" and write its name in braces, so that it fits any agent.`)
}

function lookUp(name: string, types: readonly Parameter['type'][], { names }: Draft): Parameter {
  const found = names.get(name)
  if (found)
    return types.includes(found.type) ? found : fail(`{${name}} must be of type ${types.join(' or ')}.`)
  const near = nearest(name, names.keys())
  return fail(
    `{${name}} is not under "parameters" or "devices". ${near ? `Did you mean {${near}}?` : 'Add it.'}`,
  )
}

function placing(file: JsonFile): At {
  return (path, check) => {
    try {
      check()
    } catch (error) {
      throw error instanceof HerculesError ? file.problem(path, error.message) : error
    }
  }
}

function fail(message: string): never {
  throw new HerculesError('BAD_SKILL', message)
}
