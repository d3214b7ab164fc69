/** A learned skill in words: for its owner, who approves it, and for others, who see only kinds of devices. */
import { clipped } from '../../base/clipped.ts'
import { formatDuration } from '../../base/duration.ts'
import type { BoundSkill } from '../skill-packages/bound-skill.ts'
import { isNeed, type Step } from '../skill-packages/schema.ts'
import { fill } from '../skill-packages/template.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import { NAMED_PERIODS } from '../../assistant/tools/periods.ts'
import { isSwitch } from './example.ts'
import type { Template } from './template.ts'

const MAX_DESCRIPTION_LENGTH = 280

export function nameFor({ steps, needs }: Template): string {
  const first = steps.find(isSwitch)
  if (!first) return steps.some(step => 'period' in step) ? 'review' : 'report'
  return `${needs[first.output.slice(1, -1)]?.kind?.[0] ?? 'output'}-${first.on ? 'on' : 'off'}`
}

export function describeShared({ steps, needs }: Template): string {
  const kinds = fill(stepsInWords(steps), name =>
    needs[name] ? `the ${needs[name].kind?.[0]}` : `{${name}}`,
  )
  return clipped(`Learned: ${kinds}.`, MAX_DESCRIPTION_LENGTH)
}

/** Made from the package as it would be installed, so that it cannot differ from what will run. */
export function describeProposal(skill: BoundSkill, wording: string, isNew: boolean): string {
  const { name, steps, switchesOutputs } = skill.package
  const here = (text: string): string => fill(text, slot => skill.binding[slot] ?? `{${slot}}`)
  const unasked = switchable(skill).filter(id => outputOf(skill.profile, id).byModel === 'confirm')
  return [
    isNew ? `Learn the skill ${name}.` : `Add a wording to the skill ${name}, as a new version.`,
    `On "${here(wording)}" it will, with no model: ${here(stepsInWords(steps))}.`,
    ...limitsOf(skill),
    switchesOutputs ? '' : 'It switches nothing and gives no advice.',
    unasked.length > 0 ? `It will switch ${unasked.join(' and ')} without asking you.` : '',
    "The wording will be listed in this agent's public manifest.",
  ]
    .filter(Boolean)
    .join(' ')
}

function stepsInWords(steps: readonly Step[]): string {
  return steps.map(stepInWords).join(', then ')
}

function stepInWords(step: Step): string {
  if (isSwitch(step)) {
    const [level, time] = [step.level ? ` at ${step.level}` : '', step.for ? ` for ${step.for}` : '']
    return `turn ${step.on ? 'on' : 'off'} ${step.output}${level}${time}`
  }
  if ('period' in step) {
    const isNamed = NAMED_PERIODS.some(name => name === step.period)
    const period = isNamed ? step.period.replace('-', ' ') : `in the last ${step.period}`
    return 'channel' in step
      ? `tell the lowest, highest and mean of ${step.channel} ${period}`
      : `tell how long ${step.output} ran ${period}`
  }
  if (step.tool === 'read_channel') return `read ${step.channel}`
  if (step.tool === 'read_output') return `tell whether ${step.output} is on`
  return step.tool === 'get_status' ? 'tell the status' : 'list the alerts'
}

function limitsOf(skill: BoundSkill): string[] {
  return [...skill.package.parameters].map(([name, parameter]) => {
    if (!isNeed(parameter)) {
      const show = parameter.type === 'duration' ? formatDuration : String
      return `{${name}} is from ${show(parameter.min)} to ${show(parameter.max)}.`
    }
    if (parameter.type === 'channel') return `{${name}} is any sensor.`
    const now = outputsFor(name, skill).join(', ')
    return `{${name}} is any ${parameter.kind?.join(' or ')} that a model is not denied (now: ${now}).`
  })
}

function switchable(skill: BoundSkill): string[] {
  const steps = skill.package.steps.filter(isSwitch)
  return [...new Set(steps.flatMap(({ output }) => outputsFor(output.slice(1, -1), skill)))]
}

function outputsFor(name: string, skill: BoundSkill): string[] {
  const ids = skill.choicesFor(name).map(String)
  return ids.filter(id => outputOf(skill.profile, id).byModel !== 'deny')
}
