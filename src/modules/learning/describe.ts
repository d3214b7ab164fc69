/** Describes a learned skill to its owner, who approves it, and to others, who see only kinds of devices. */
import { clipped } from '../../base/clipped.ts'
import { formatDuration } from '../../base/duration.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import { isSwitch } from './example.ts'
import type { Template } from './template.ts'
import { type BoundSkill, describeSteps, readStep, stepOfCall } from '../skill-packages/api.ts'
import { inEnglish, type Message } from '../../base/messages.ts'
import { fill } from '../../base/template.ts'
import { joined } from '../../base/texts.ts'
import { texts } from './texts.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'

const MAX_DESCRIPTION_LENGTH = 280

export function nameFor({ steps, needs }: Template): string {
  const first = steps.find(isSwitch)
  if (!first) return steps.some(step => 'period' in step) ? 'review' : 'report'
  return `${needs[first.output.slice(1, -1)]?.kind?.[0] ?? 'output'}-${first.on ? 'on' : 'off'}`
}

export function describeShared({ steps, needs }: Template, profile: BaseProfile): string {
  const read = steps.map(call => readStep(stepOfCall(call), profile))
  const kinds = describeSteps(read, name => (needs[name] ? `the ${needs[name].kind?.[0]}` : `{${name}}`))
  return clipped(`Learned: ${inEnglish(kinds)}.`, MAX_DESCRIPTION_LENGTH)
}

/** The text is made from the package that would be installed, so it cannot differ from what will run. */
export function describeProposal(skill: BoundSkill, wording: string, isNew: boolean): Message {
  const { name, switchesOutputs } = skill.package
  const here = (slot: string): string => skill.binding[slot] ?? `{${slot}}`
  const switchable = new Set(skill.switched.flatMap(slot => outputsFor(slot, skill)))
  const outputs = [...switchable].filter(id => outputOf(skill.profile, id).byModel === 'confirm')
  return joined([
    isNew ? texts.learn({ name }) : texts.addWording({ name }),
    texts.itWill({ wording: fill(wording, here), steps: skill.describe(here) }),
    ...limitsOf(skill),
    ...(switchesOutputs ? [] : [texts.switchesNothing]),
    ...(outputs.length > 0 ? [texts.withoutAsking({ outputs })] : []),
    texts.listed,
  ])
}

function limitsOf(skill: BoundSkill): Message[] {
  return [...skill.package.parameters].map(([name, parameter]) => {
    if ('min' in parameter) {
      const show = parameter.type === 'duration' ? formatDuration : String
      return texts.range({ name, min: show(parameter.min), max: show(parameter.max) })
    }
    if (parameter.type === 'channel') return texts.anySensor({ name })
    return texts.anyOutput({ name, kinds: parameter.kind ?? [], now: outputsFor(name, skill) })
  })
}

function outputsFor(name: string, skill: BoundSkill): string[] {
  const ids = skill.choicesFor(name).map(String)
  return ids.filter(id => outputOf(skill.profile, id).byModel !== 'deny')
}
