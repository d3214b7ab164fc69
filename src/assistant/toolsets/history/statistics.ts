/** Answers about what channels did in a period. */
import type { ChannelConfig } from '../../../base/profile/profile.ts'
import type { Period } from '../../grammar/intent.ts'
import type { Answer, Skill, SkillContext } from '../../skills/skill.ts'
import { replies } from '../../wording/texts.ts'
import { periodText, spanText, timeText } from '../../wording/times.ts'
import { capitalised, type Voice } from '../../wording/voice.ts'
import type { Statistic } from './meaning.ts'
import { texts } from './texts.ts'
import type { ChannelHistory, MovesView } from './tools.ts'

const MENTION_COVERAGE_BELOW = 0.95

type Summary = NonNullable<ChannelHistory['summary']>

interface Asked {
  readonly statistic: Statistic
  readonly period: Period
}

export const tellStatistic: Skill<'statistic'> = async ({ channels, statistic, period }, skill) => {
  const histories = await Promise.all(
    channels.map(async channel => [channel, await historyOf(channel, period, skill)] as const),
  )
  const lines = histories.map(([channel, history]) =>
    capitalised(statisticText(channel, { statistic, period }, history, skill)),
  )
  return { lines, data: { channels: Object.fromEntries(histories) } }
}

function historyOf(channel: string, period: Period, skill: SkillContext): Promise<ChannelHistory> {
  const { toolbox, context } = skill
  return toolbox.use(toolbox.tools.channelHistory, { channel, period: periodText(period) }, context)
}

export function hasLimits({ limits }: ChannelConfig): boolean {
  return (limits?.min ?? limits?.max) !== undefined
}

/** Judges a channel's past values, and states their coverage, since a short gap can hide an excursion. */
export async function judgePast(
  channel: ChannelConfig,
  period: Period,
  skill: SkillContext,
): Promise<Answer> {
  const { voice } = skill
  const history = await historyOf(channel.id, period, skill)
  const { summary } = history
  const figures = capitalised(statisticText(channel.id, { statistic: 'range', period }, history, skill))
  if (!summary) return { lines: [figures] }
  const breaches = voice
    .breaches(channel.id, summary.min, summary.max)
    .map(({ side, limit }) => voice.say(texts.judgedPast({ side, limit })))
  const verdict =
    breaches.join(' ') || (hasLimits(channel) ? voice.say(texts.withinPast) : voice.say(replies.noLimits))
  const untold = summary.coverage < MENTION_COVERAGE_BELOW ? '' : ` ${coverageText(summary, voice)}`
  return { lines: [`${figures} ${verdict}${untold}`] }
}

function coverageText({ coverage }: Summary, voice: Voice): string {
  return voice.say(texts.covered({ percent: Math.floor(coverage * 100) }))
}

function statisticText(channel: string, asked: Asked, history: ChannelHistory, skill: SkillContext): string {
  const { voice } = skill
  const { summary } = history
  const [name, span] = [voice.channel(channel), spanText(asked.period, voice)]
  if (!summary) return voice.say(texts.noSamples({ name, period: span }))
  const caveat = summary.coverage < MENTION_COVERAGE_BELOW ? ` ${coverageText(summary, voice)}` : ''
  return `${name} ${span}: ${figuresOf(channel, asked, { ...history, summary }, skill).join('; ')}.${caveat}`
}

function figuresOf(
  channel: string,
  { statistic, period }: Asked,
  { from, to, summary, moves, used, ends }: ChannelHistory & { summary: Summary },
  skill: SkillContext,
): string[] {
  const { voice } = skill
  const valueOf = (value: number): string => voice.value(channel, value)
  const timeOf = (iso: string | undefined): string | undefined => iso && timeText(iso, skill, period)
  if (moves) {
    if (summary.min === summary.max) return [voice.say(texts.allTheTime({ value: valueOf(summary.max) }))]
    // An on/off input has no useful highest value, so the answer is the share of the time that it was on.
    const percent = percentText(Math.min(Math.round(summary.mean * 100), 99))
    if (statistic !== 'change') return [voice.say(texts.partOfTheTime({ value: valueOf(1), percent }))]
    const coveredMs = summary.coverage * (Date.parse(to) - Date.parse(from))
    const input = { subject: voice.input(channel), atLeast: moves.atLeast }
    const moved = (on: boolean, { count, lastAt }: MovesView): string =>
      voice.say(texts.moves({ ...input, on, n: count, lastAt: timeOf(lastAt) }))
    return [
      moved(true, moves.on),
      moved(false, moves.off),
      voice.say(texts.timeSpent({ value: valueOf(1), time: voice.duration(coveredMs * summary.mean) })),
      voice.say(texts.timeSpent({ value: valueOf(0), time: voice.duration(coveredMs * (1 - summary.mean)) })),
    ]
  }
  const isOverall = statistic === 'change' || statistic === 'range'
  if (used && isOverall)
    return [voice.say(texts.used({ amount: valueOf(used.amount), resetAt: timeOf(used.resetAt) }))]
  if (ends && statistic === 'change')
    return [voice.say(texts.went({ from: valueOf(ends.first), to: valueOf(ends.last) }))]
  const times = { min: timeOf(summary.minAt), max: timeOf(summary.maxAt), mean: undefined }
  const wanted = isOverall ? (['min', 'max', 'mean'] as const) : [statistic]
  return wanted.map(which =>
    voice.say(texts.statistic({ which, value: valueOf(summary[which]), at: times[which] })),
  )
}

function percentText(percent: number): string {
  return percent < 1 ? '<1%' : `${percent}%`
}
