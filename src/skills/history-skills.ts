import type { StopCode } from '../devices/action.ts'
import { formatDuration } from '../runtime/duration.ts'
import { formatLocal } from '../runtime/local-format.ts'
import { outputOf } from '../tools/choices.ts'
import type { ActionView, ChannelHistory } from '../tools/history-tools.ts'
import type { Period, Statistic } from './language/intent.ts'
import type { Skill, SkillContext } from './skill.ts'
import type { Phrases } from './wording/phrases.ts'
import { capitalised } from './wording/voice.ts'

const ALL_TIME = '100y'
const MENTION_COVERAGE_BELOW = 0.95

export const tellWhy: Skill<'why'> = async ({ output, on, period }, skill) => {
  const { toolbox, context, voice } = skill
  const input = { output, period: period ? periodText(period) : ALL_TIME }
  const history = await toolbox.use(toolbox.tools.outputHistory, input, context)
  const action = on ? history.lastOn : history.lastOff
  const subject = voice.output(output)
  const line = action
    ? voice.phrases.switchedAt(subject, on, timeText(action.at, skill), whoAndWhy(action, voice.phrases))
    : voice.phrases.notInLog(subject, on, period && spanText(history, skill))
  return { lines: [capitalised(line)], data: { action } }
}

export const tellRuntime: Skill<'runtime'> = async ({ output, period }, skill) => {
  const { toolbox, context, voice } = skill
  const history = await toolbox.use(
    toolbox.tools.outputHistory,
    { output, period: periodText(period) },
    context,
  )
  const { runs, ms, interrupted } = history
  const awayIsOn = !outputOf(toolbox.services.profile, output).safe
  const line = voice.phrases.ran(
    voice.output(output),
    awayIsOn,
    voice.duration(ms),
    runs,
    spanText(history, skill),
  )
  return {
    lines: [capitalised(line), ...(interrupted > 0 ? [voice.phrases.someInterrupted] : [])],
    data: history,
  }
}

export const tellStatistic: Skill<'statistic'> = async ({ channels, statistic, period }, skill) => {
  const { toolbox, context } = skill
  const histories = await Promise.all(
    channels.map(async channel => {
      const input = { channel, period: periodText(period) }
      return [channel, await toolbox.use(toolbox.tools.channelHistory, input, context)] as const
    }),
  )
  const lines = histories.map(([channel, history]) =>
    capitalised(statisticText(channel, statistic, history, skill)),
  )
  return { lines, data: { channels: Object.fromEntries(histories) } }
}

function statisticText(
  channel: string,
  statistic: Statistic,
  history: ChannelHistory,
  skill: SkillContext,
): string {
  const { voice } = skill
  const { summary } = history
  const [name, span] = [voice.channel(channel), spanText(history, skill)]
  if (!summary) return voice.phrases.noSamples(name, span)
  const times = { min: timeText(summary.minAt, skill), max: timeText(summary.maxAt, skill), mean: undefined }
  const wanted = statistic === 'range' ? (['min', 'max', 'mean'] as const) : [statistic]
  const figures = wanted.map(which =>
    voice.phrases.statistic(which, voice.value(channel, summary[which]), times[which]),
  )
  const caveat =
    summary.coverage < MENTION_COVERAGE_BELOW
      ? ` ${voice.phrases.covered(Math.floor(summary.coverage * 100))}`
      : ''
  return `${name} ${span}: ${figures.join('; ')}.${caveat}`
}

function whoAndWhy({ by, reason, code }: ActionView, phrases: Phrases): string {
  if (by === 'guard') return phrases.byGuard(code as StopCode)
  return by.startsWith('rule:')
    ? phrases.byRule(by.slice('rule:'.length), reason)
    : phrases.byCaller(by, reason)
}

function periodText(period: Period): string {
  return 'name' in period ? period.name : formatDuration(period.lastMs)
}

function spanText({ from, to }: { from: string; to: string }, skill: SkillContext): string {
  return skill.voice.phrases.between(timeText(from, skill), timeText(to, skill))
}

/** Local time, with the date unless it is today's. */
function timeText(iso: string, { toolbox }: SkillContext): string {
  const { clock, profile } = toolbox.services
  const [date, time = ''] = formatLocal(Date.parse(iso), profile.agent.timezone).split(' ')
  return formatLocal(clock.now(), profile.agent.timezone).startsWith(`${date} `) ? time : `${time} (${date})`
}
