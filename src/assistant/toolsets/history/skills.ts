/** Answers about why an output is as it is, and what it did in a period. */
import { parseDuration } from '../../../base/duration.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { outputView } from '../../../control/entities/switch/switch.ts'
import type { StartingRule } from '../../../control/ports.ts'
import type { Skill, SkillContext } from '../../skills/skill.ts'
import { outputOf } from '../../tools/choices.ts'
import { NAMED_PERIODS } from '../../tools/periods.ts'
import { spanText, timeText } from '../../wording/times.ts'
import { capitalised } from '../../wording/voice.ts'
import { readChannels, readStates, sensing } from '../devices/readings.ts'
import { historyOf, moveText, runLines } from './runs.ts'
import { tellStatistic } from './statistics.ts'
import { texts } from './texts.ts'

export const tellWhyIdle: Skill<'idle'> = async ({ output }, skill) => {
  const { profile, guard, commands, voice } = skill
  const history = await historyOf(output, undefined, skill)
  const { lines: state } = await readStates({ kind: 'state', outputs: [output] }, skill)
  const { on } = guard.state(output)
  const action = on ? history.lastOn : history.lastOff
  const lines = [...state, ...(action ? [moveText(action, skill)] : [])]
  // If the output is on after all, or is normally on, its last switch is the whole explanation.
  if (on || outputOf(profile, output).safe) return { lines, data: { action } }
  lines.push(...limitLines(output, skill))
  const rules = commands.startedBy(output).map(rule => starterText(rule, skill))
  return {
    lines: [...lines, ...(rules.length > 0 ? rules : [voice.say(texts.noStarter)])],
    data: { action },
  }
}

/** The limit that keeps an idle output from starting, if there is one, and the rules that want it meanwhile. */
export function whatKeepsWaiting(output: string, skill: SkillContext): string[] {
  const { profile, guard, commands } = skill
  if (guard.state(output).on || outputOf(profile, output).safe) return []
  const limit = limitLines(output, skill)
  const wanting = commands.startedBy(output).filter(({ state }) => state === 'active')
  return limit.length > 0 ? [...limit, ...wanting.map(rule => starterText(rule, skill))] : []
}

/** Words the limit that would refuse a start. Locks and blocks are worded with the output's state. */
function limitLines(output: string, { guard, voice }: SkillContext): string[] {
  const refusal = guard.wouldRefuse({ output, on: true })
  return refusal && refusal.code !== 'LOCKED' && refusal.code !== 'BLOCKED'
    ? [voice.heldBack(output, refusal)]
    : []
}

export const tellWhy: Skill<'why'> = async ({ output, on, period }, skill) => {
  const { voice } = skill
  const history = await historyOf(output, period, skill)
  const action = on ? history.lastOn : history.lastOff
  const line = action
    ? moveText(action, skill)
    : voice.say(
        texts.notInLog({ subject: voice.output(output), on, period: period && spanText(period, voice) }),
      )
  const asksWhyIdle = !period && on === outputOf(skill.profile, output).safe
  const restraints = asksWhyIdle ? voice.restraints(output, outputView(skill, output)) : []
  const sensed = await readChannels(
    { kind: 'read', channels: sensing(output, skill), period: period ?? { name: 'today' } },
    skill,
  )
  return { lines: [...sensed.lines, capitalised(line), ...restraints], data: { action } }
}

export const tellRuntime: Skill<'runtime'> = async ({ output, period }, skill) => {
  const history = await historyOf(output, period, skill)
  const channels = sensing(output, skill)
  const sensed = await tellStatistic({ kind: 'statistic', channels, statistic: 'change', period }, skill)
  return { lines: [...sensed.lines, ...runLines(output, period, history, skill)], data: history }
}

/** Words a model's `output_history` call from the log, since the model's own account is removed. */
export async function retellHistory(
  { input }: { input: { output: string; period: string } },
  skill: SkillContext,
): Promise<string[]> {
  const { output, period: text } = input
  const name = NAMED_PERIODS.find(named => named === text)
  const period = name ? { name } : { lastMs: parseDuration(text) }
  const ran = await tellRuntime({ kind: 'runtime', output, period }, skill)
  const on = !outputOf(skill.profile, output).safe
  const why = await tellWhy({ kind: 'why', output, on }, skill)
  return [...ran.lines, ...why.lines]
}

function starterText({ id, state, condition, nextAt }: StartingRule, skill: SkillContext): string {
  const { voice } = skill
  const line = voice.say(texts.starter({ state, rule: id, condition }))
  return nextAt === undefined
    ? line
    : `${line} ${voice.say(texts.nextRun({ at: timeText(isoTime(nextAt), skill) }))}`
}
