/** Answers about outputs: how they stand, why, and what they did in a period. */
import type { StopCode } from '../../control/action.ts'
import type { Starter } from '../../control/ports.ts'
import { movesDoor } from '../../base/profile/labels.ts'
import { ownSensorOf } from '../../base/profile/own-sensor.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { parseDuration } from '../../base/duration.ts'
import { outputOf } from '../tools/choices.ts'
import type { ActionView, OutputHistory } from '../tools/history-tools.ts'
import { NAMED_PERIODS } from '../tools/periods.ts'
import { outputView } from '../../control/entities/switch/switch.ts'
import { readChannels, tellStatistic } from './channel-skills.ts'
import type { Period } from '../grammar/intent.ts'
import type { Skill, SkillContext } from './skill.ts'
import type { Phrases } from '../wording/phrases.ts'
import { periodText, spanText, timeText } from '../wording/times.ts'
import { capitalised } from '../wording/voice.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'

const ALL_TIME = '100y'

export const readStates: Skill<'state'> = async ({ outputs, period }, skill) => {
  const { toolbox, context, voice } = skill
  const answers = outputs.map(async output => {
    const view = await toolbox.use(toolbox.tools.readOutput, { output }, context)
    const channels = sensing(output, skill)
    const sensed = await readChannels({ kind: 'read', channels, ...(period && { period }) }, skill)
    const past = period && channels.length === 0 ? await periodLines(output, period, skill) : []
    const isUnsensed = channels.length === 0 && movesDoor(outputOf(skill.profile, output))
    const caveat = isUnsensed ? [voice.phrases.explanations.positionUnknown] : []
    return { output, view, lines: [...sensed.lines, voice.state(output, view), ...past, ...caveat] }
  })
  const told = await Promise.all(answers)
  return {
    lines: told.flatMap(({ lines }) => lines),
    data: { outputs: Object.fromEntries(told.map(({ output, view }) => [output, view])) },
  }
}

export const tellWhyIdle: Skill<'idle'> = async ({ output }, skill) => {
  const { toolbox, context, voice } = skill
  const { profile, guard, commands } = skill
  const history = await toolbox.use(toolbox.tools.outputHistory, { output, period: ALL_TIME }, context)
  const { lines: state } = await readStates({ kind: 'state', outputs: [output] }, skill)
  const { on } = guard.state(output)
  const action = on ? history.lastOn : history.lastOff
  const lines = [...state, ...(action ? [moveText(action, skill)] : [])]
  // If it is on after all, or is off only for a break, its last move is the whole reason.
  if (on || outputOf(profile, output).safe) return { lines, data: { action } }
  lines.push(...limitLines(output, skill))
  const rules = commands.startedBy(output).map(rule => starterText(rule, skill))
  return {
    lines: [...lines, ...(rules.length > 0 ? rules : [voice.phrases.explanations.noStarter])],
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

/** An output's state tells of locks and blocks, so they are left out here. */
function limitLines(output: string, { guard, voice }: SkillContext): string[] {
  const refusal = guard.wouldRefuse({ output, on: true })
  return refusal && refusal.code !== 'LOCKED' && refusal.code !== 'BLOCKED'
    ? [voice.heldBack(output, refusal)]
    : []
}

export const tellWhy: Skill<'why'> = async ({ output, on, period }, skill) => {
  const { toolbox, context, voice } = skill
  const input = { output, period: period ? periodText(period) : ALL_TIME }
  const history = await toolbox.use(toolbox.tools.outputHistory, input, context)
  const action = on ? history.lastOn : history.lastOff
  const line = action
    ? moveText(action, skill)
    : voice.phrases.notInLog(voice.output(output), on, period && spanText(period, voice))
  const asksWhyIdle = !period && on === outputOf(skill.profile, output).safe
  const restraints = asksWhyIdle ? voice.restraints(output, outputView(skill, output)) : []
  const sensed = await readChannels(
    { kind: 'read', channels: sensing(output, skill), period: period ?? { name: 'today' } },
    skill,
  )
  return { lines: [...sensed.lines, capitalised(line), ...restraints], data: { action } }
}

export const tellRuntime: Skill<'runtime'> = async ({ output, period }, skill) => {
  const { toolbox, context } = skill
  const history = await toolbox.use(
    toolbox.tools.outputHistory,
    { output, period: periodText(period) },
    context,
  )
  const channels = sensing(output, skill)
  const sensed = await tellStatistic({ kind: 'statistic', channels, statistic: 'change', period }, skill)
  return { lines: [...sensed.lines, ...runLines(output, period, history, skill)], data: history }
}

function runLines(
  output: string,
  period: Period,
  { runs, ms, interrupted }: OutputHistory,
  { profile, voice }: SkillContext,
): string[] {
  const awayIsOn = !outputOf(profile, output).safe
  const line = voice.phrases.ran(
    voice.output(output),
    awayIsOn,
    voice.duration(ms),
    runs,
    spanText(period, voice),
  )
  return [capitalised(line), ...(interrupted > 0 ? [voice.phrases.someInterrupted] : [])]
}

/** What the log says to a model's `output_history` call, since the model's own retelling is not kept. */
export async function retellHistory(output: string, text: string, skill: SkillContext): Promise<string[]> {
  const name = NAMED_PERIODS.find(named => named === text)
  const period = name ? { name } : { lastMs: parseDuration(text) }
  const ran = await tellRuntime({ kind: 'runtime', output, period }, skill)
  const on = !outputOf(skill.profile, output).safe
  const why = await tellWhy({ kind: 'why', output, on }, skill)
  return [...ran.lines, ...why.lines]
}

/** Its runs in the period, and its last move each way. */
async function periodLines(output: string, period: Period, skill: SkillContext): Promise<string[]> {
  const { toolbox, context } = skill
  const history = await toolbox.use(
    toolbox.tools.outputHistory,
    { output, period: periodText(period) },
    context,
  )
  const moves = [history.lastOn, history.lastOff].flatMap(action => (action ? moveText(action, skill) : []))
  return [...runLines(output, period, history, skill), ...moves]
}

/** The output's own sensor, if it has one. */
function sensing(output: string, { profile }: SkillContext): string[] {
  const sensor = ownSensorOf(profile, outputOf(profile, output))
  return sensor === undefined ? [] : [sensor]
}

function starterText({ id, state, condition, nextAt }: Starter, skill: SkillContext): string {
  const { starter, nextRun } = skill.voice.phrases.explanations
  const line = starter[state](id, condition)
  return nextAt === undefined ? line : `${line} ${nextRun(timeText(isoTime(nextAt), skill))}`
}

function moveText(action: ActionView, skill: SkillContext): string {
  const { voice } = skill
  const why = whoAndWhy(action, voice.phrases)
  return capitalised(
    voice.phrases.switchedAt(voice.output(action.output), action.on, timeText(action.at, skill), why),
  )
}

function whoAndWhy({ by, reason, code }: ActionView, phrases: Phrases): string {
  if (by === 'guard') return phrases.byGuard(code as StopCode)
  const rule = ruleIn(by)
  return rule ? phrases.byRule(rule, reason) : phrases.byCaller(by, reason)
}
