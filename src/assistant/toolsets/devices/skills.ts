import { formatDuration } from '../../../base/duration.ts'
import type { Text } from '../../../base/messages.ts'
import type { BaseProfile } from '../../../base/profile/profile.ts'
import type { Skill, SkillContext } from '../../skills/skill.ts'
import { channelsOf, outputOf } from '../../tools/choices.ts'
import { replies } from '../../wording/texts.ts'
import type { Voice } from '../../wording/voice.ts'
import { tellAlerts } from '../alerts/skills.ts'
import { handBack, isPaused } from '../releases/skills.ts'
import { texts } from './texts.ts'

export const switchOutputs: Skill<'switch'> = async ({ unsure, resumes, ...order }, skill) => {
  const { toolbox, context, voice } = skill
  const { outputs, on, forMs, level, force } = order
  const ruled = resumes ? outputs.filter(id => isStartedByRules(id, skill)) : []
  const paused = ruled.some(id => isPaused(id, skill))
  const describesRun = forMs !== undefined || level !== undefined || force
  if (paused && !describesRun) return handBack({ kind: 'resume', outputs, ...(unsure && { unsure }) }, skill)
  const preface = ruled.length > 0 && !paused ? [voice.say(texts.notPaused)] : []
  // Somebody who may not switch gets the refusal at once, and no question is left open in their name.
  if ((unsure || ruled.length > 0) && toolbox.allows(toolbox.tools.setOutput, context))
    return { lines: [...preface, voice.offer(order)], onYes: agreed => switchOutputs(order, agreed) }
  const time = forMs === undefined ? undefined : formatDuration(forMs)
  // The calls start together, so that no "off" waits while another is being recorded.
  const calls = outputs.map(output =>
    toolbox.use(toolbox.tools.setOutput, { output, on, for: time, level, ...(force && { force }) }, context),
  )
  const results = await Promise.allSettled(calls)
  const unlogged = results.find(
    (result, index): result is PromiseRejectedResult =>
      result.status === 'rejected' &&
      !context.effects.actions.some(action => action.output === outputs[index]),
  )
  if (unlogged) throw unlogged.reason
  return { lines: [] }
}

/** Whether rules start this output. They only interrupt one with `safe: on`, so resuming it means "on". */
function isStartedByRules(id: string, { profile, commands }: SkillContext): boolean {
  return !outputOf(profile, id).safe && commands.startedBy(id).length > 0
}

export const askWhich: Skill<'ambiguous'> = ({ candidates, resumes }, skill) => {
  const { voice } = skill
  const paused = resumes ? candidates.filter(id => isPaused(id, skill)) : []
  if (paused.length > 0) return handBack({ kind: 'resume', outputs: paused, unsure: true }, skill)
  const names = candidates.map(id => voice.output(id).name).join(', ')
  return {
    status: 'ambiguous',
    lines: [voice.say(replies.which({ names })), voice.say(replies.nothingSwitched)],
    data: { candidates },
  }
}

export const tellStatus: Skill<'status'> = async (_, skill) => {
  const { toolbox, context, voice } = skill
  const devices = await toolbox.use(toolbox.tools.getStatus, {}, context)
  const lines = [
    ...Object.entries(devices.channels).map(([id, view]) =>
      voice.reading(id, view, skill.sensors.reading(id)),
    ),
    ...Object.entries(devices.outputs).map(([id, view]) => voice.state(id, view)),
  ]
  const mayHearAlerts = toolbox.offeredTo(context).includes(toolbox.tools.listAlerts)
  const alerts = mayHearAlerts ? (await tellAlerts({ kind: 'alerts' }, skill)).lines : []
  return { lines: [...(lines.length > 0 ? lines : [voice.say(texts.noDevices)]), ...alerts], data: devices }
}

/** Sentences that work with no model, made from this profile's devices. */
export function examples(profile: BaseProfile, voice: Voice): string {
  const channels = channelsOf(profile).filter(channel => !channel.binary)
  const channel = channels.find(({ names }) => names.length > 0) ?? channels[0]
  const output = profile.outputs.find(({ safe }) => !safe)
  const of = (kind: 'switch' | 'why', id: string): Text =>
    texts.example({ kind, name: voice.output(id).name })
  const sentences = [
    ...(channel ? [texts.example({ kind: 'read', name: voice.channel(channel.id) })] : []),
    ...(output ? [of('switch', output.id), of('why', output.id)] : []),
    texts.exampleOfStatus,
    texts.exampleOfMemory,
  ]
  return voice.say(texts.tryThese({ examples: sentences }))
}
