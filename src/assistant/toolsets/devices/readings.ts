/** Answers about how channels and outputs stand now. */
import { movesDoor, quantityLabel } from '../../../base/profile/labels.ts'
import { ownSensorOf } from '../../../base/profile/own-sensor.ts'
import { type ChannelConfig, isMeter } from '../../../base/profile/profile.ts'
import type { Skill, SkillContext } from '../../skills/skill.ts'
import { channelOf, outputOf } from '../../tools/choices.ts'
import { replies } from '../../wording/texts.ts'
import type { Voice } from '../../wording/voice.ts'
import { periodLines } from '../history/runs.ts'
import { hasLimits, judgePast, tellStatistic } from '../history/statistics.ts'
import { texts } from './texts.ts'

export const readChannels: Skill<'read'> = async ({ channels, period, trend, judged }, skill) => {
  const { toolbox, context, voice } = skill
  const answers = channels.map(async id => {
    const channel = channelOf(skill.profile, id)
    const view = await toolbox.use(toolbox.tools.readChannel, { channel: id }, context)
    const isJudged = judged && !channel.binary
    const present = voice.reading(id, view, skill.sensors.reading(id))
    if (!period) {
      const verdict = isJudged && view.value !== null ? allClear(channel, view.value, voice) : []
      return { id, view, lines: [[present, ...verdict].join(' ')] }
    }
    const statistic = trend || channel.binary ? 'change' : 'range'
    const past = isJudged
      ? await judgePast(channel, period, skill)
      : await tellStatistic({ kind: 'statistic', channels: [id], statistic, period }, skill)
    // A meter's running total is left out, since it could be mistaken for the use in the period.
    return { id, view, lines: isMeter(channel) ? past.lines : [present, ...past.lines] }
  })
  const told = await Promise.all(answers)
  return {
    lines: told.flatMap(({ lines }) => lines),
    data: { channels: Object.fromEntries(told.map(({ id, view }) => [id, view])) },
  }
}

/** Says that nothing measures the quantity. It is `unhandled`, so a peer with a sensor is asked first. */
export const tellUnmeasured: Skill<'unmeasured'> = ({ quantity, channels }, { voice }) => {
  const others = channels.map(id => voice.channel(id)).join(', ')
  return {
    status: 'unhandled',
    lines: [voice.say(texts.unmeasured({ quantity: quantityLabel(quantity, voice.language), others }))],
  }
}

/** Says that a value is within its limits. One outside them is already reported with the reading. */
function allClear(channel: ChannelConfig, value: number, voice: Voice): string[] {
  if (!hasLimits(channel)) return [voice.say(replies.noLimits)]
  return voice.breaches(channel.id, value, value).length > 0 ? [] : [voice.say(texts.within)]
}

export const readStates: Skill<'state'> = async ({ outputs, period }, skill) => {
  const { toolbox, context, voice } = skill
  const answers = outputs.map(async output => {
    const view = await toolbox.use(toolbox.tools.readOutput, { output }, context)
    const channels = sensing(output, skill)
    const sensed = await readChannels({ kind: 'read', channels, ...(period && { period }) }, skill)
    const past = period && channels.length === 0 ? await periodLines(output, period, skill) : []
    const isUnsensed = channels.length === 0 && movesDoor(outputOf(skill.profile, output))
    const caveat = isUnsensed ? [voice.say(texts.positionUnknown)] : []
    return { output, view, lines: [...sensed.lines, voice.state(output, view), ...past, ...caveat] }
  })
  const told = await Promise.all(answers)
  return {
    lines: told.flatMap(({ lines }) => lines),
    data: { outputs: Object.fromEntries(told.map(({ output, view }) => [output, view])) },
  }
}

/** The output's own sensor, if it has one. */
export function sensing(output: string, { profile }: SkillContext): string[] {
  const sensor = ownSensorOf(profile, outputOf(profile, output))
  return sensor === undefined ? [] : [sensor]
}
