import { formatDuration } from '../../base/duration.ts'
import { outputOf } from '../tools/choices.ts'
import { isPaused, resumeRules } from './control-skills.ts'
import type { Skill, SkillContext } from './skill.ts'

export const switchOutputs: Skill<'switch'> = async ({ unsure, resumes, ...order }, skill) => {
  const { toolbox, context, voice } = skill
  const { outputs, on, forMs, level, force } = order
  const ruled = resumes ? outputs.filter(id => isStartedByRules(id, skill)) : []
  const paused = ruled.some(id => isPaused(id, skill))
  const describesRun = forMs !== undefined || level !== undefined || force
  if (paused && !describesRun)
    return resumeRules({ kind: 'resume', outputs, ...(unsure && { unsure }) }, skill)
  const preface = ruled.length > 0 && !paused ? [voice.phrases.restraints.notPaused] : []
  // Somebody who may not switch gets the refusal at once, and no question is left open in their name.
  if ((unsure || ruled.length > 0) && toolbox.allows(toolbox.tools.setOutput, context))
    return { lines: [...preface, voice.offer(order)], onYes: agreed => switchOutputs(order, agreed) }
  const time = forMs === undefined ? undefined : formatDuration(forMs)
  // All at once, so that no "off" waits for the record of another.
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

/** Rules only interrupt an output with `safe: on`, so to resume that one is to switch it on. */
function isStartedByRules(id: string, { profile, commands }: SkillContext): boolean {
  return !outputOf(profile, id).safe && commands.startedBy(id).length > 0
}

export const askWhich: Skill<'ambiguous'> = ({ candidates, resumes }, skill) => {
  const { voice } = skill
  const paused = resumes ? candidates.filter(id => isPaused(id, skill)) : []
  if (paused.length > 0) return resumeRules({ kind: 'resume', outputs: paused, unsure: true }, skill)
  const names = candidates.map(id => voice.output(id).name).join(', ')
  return {
    status: 'ambiguous',
    lines: [voice.phrases.which(names), voice.phrases.nothingSwitched],
    data: { candidates },
  }
}

export const tellStatus: Skill<'status'> = async (_, skill) => {
  const { toolbox, context, voice } = skill
  const devices = await toolbox.use(toolbox.tools.getStatus, {}, context)
  const lines = [
    ...Object.entries(devices.channels).map(([id, view]) => voice.reading(id, view)),
    ...Object.entries(devices.outputs).map(([id, view]) => voice.state(id, view)),
  ]
  const mayHearAlerts = toolbox.offeredTo(context).includes(toolbox.tools.listAlerts)
  const alerts = mayHearAlerts ? (await tellAlerts({ kind: 'alerts' }, skill)).lines : []
  return { lines: [...(lines.length > 0 ? lines : [voice.phrases.noDevices]), ...alerts], data: devices }
}

export const tellAlerts: Skill<'alerts'> = async (_, { toolbox, context, voice: { phrases } }) => {
  const { alerts } = await toolbox.use(toolbox.tools.listAlerts, {}, context)
  const lines = alerts.map(
    alert => `• ${alert.message}${alert.acknowledgedAt ? ` (${phrases.acknowledgedMark})` : ''}`,
  )
  return {
    lines: [alerts.length > 0 ? phrases.alerts(alerts.length) : phrases.noAlerts, ...lines],
    data: { alerts },
  }
}

export const acknowledge: Skill<'acknowledge'> = async ({ unsure, ...order }, skill) => {
  const { toolbox, context, voice } = skill
  if (unsure && toolbox.allows(toolbox.tools.acknowledgeAlerts, context))
    return { lines: [voice.phrases.offerToAcknowledge], onYes: agreed => acknowledge(order, agreed) }
  const { profile, commands } = skill
  const silencedOf = (id: string): string[] => commands.control(id).silencedUntilOver
  const before = new Map(profile.outputs.map(({ id }) => [id, silencedOf(id)]))
  const { alerts } = await toolbox.use(toolbox.tools.acknowledgeAlerts, {}, context)
  const silenced = [...before].filter(([id, rules]) => silencedOf(id).some(rule => !rules.includes(rule)))
  return {
    lines: [
      voice.phrases.acknowledged(alerts.length),
      ...alerts.map(alert => `• ${alert.message}`),
      ...silenced.map(([id]) => voice.phrases.restraints.silencedUntilOver(voice.output(id).name)),
    ],
    data: { alerts },
  }
}
