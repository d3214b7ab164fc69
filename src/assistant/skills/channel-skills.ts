/** Answers about channels: what they read now, and what they did in a period. */
import { quantityLabel } from '../../base/profile/labels.ts'
import { type ChannelConfig, isMeter } from '../../base/profile/profile.ts'
import { channelOf } from '../tools/choices.ts'
import type { ChannelHistory, MovesView } from '../tools/history-tools.ts'
import type { Period, Statistic } from '../grammar/intent.ts'
import type { Answer, Skill, SkillContext } from './skill.ts'
import { periodText, spanText, timeText } from '../wording/times.ts'
import { capitalised, type Voice } from '../wording/voice.ts'

const MENTION_COVERAGE_BELOW = 0.95

type Summary = NonNullable<ChannelHistory['summary']>

interface Asked {
  readonly statistic: Statistic
  readonly period: Period
}

export const readChannels: Skill<'read'> = async ({ channels, period, trend, judged }, skill) => {
  const { toolbox, context, voice } = skill
  const answers = channels.map(async id => {
    const channel = channelOf(skill.profile, id)
    const view = await toolbox.use(toolbox.tools.readChannel, { channel: id }, context)
    const isJudged = judged && !channel.binary
    const present = voice.reading(id, view)
    if (!period) {
      const verdict = isJudged && view.value !== null ? allClear(channel, view.value, voice) : []
      return { id, view, lines: [[present, ...verdict].join(' ')] }
    }
    const statistic = trend || channel.binary ? 'change' : 'range'
    const past = isJudged
      ? await judgePast(channel, period, skill)
      : await tellStatistic({ kind: 'statistic', channels: [id], statistic, period }, skill)
    // A meter's total beside its use would be taken for the answer.
    return { id, view, lines: isMeter(channel) ? past.lines : [present, ...past.lines] }
  })
  const told = await Promise.all(answers)
  return {
    lines: told.flatMap(({ lines }) => lines),
    data: { channels: Object.fromEntries(told.map(({ id, view }) => [id, view])) },
  }
}

/** It is `unhandled`, so that a peer which has such a sensor is asked first. */
export const tellUnmeasured: Skill<'unmeasured'> = ({ quantity, channels }, { voice }) => {
  const others = channels.map(id => voice.channel(id)).join(', ')
  return {
    status: 'unhandled',
    lines: [voice.phrases.explanations.unmeasured(quantityLabel(quantity, voice.language), others)],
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
    capitalised(statisticText(channel, { statistic, period }, history, skill)),
  )
  return { lines, data: { channels: Object.fromEntries(histories) } }
}

function hasLimits({ limits }: ChannelConfig): boolean {
  return (limits?.min ?? limits?.max) !== undefined
}

/** A reading that is outside its limits has said so itself. */
function allClear(channel: ChannelConfig, value: number, voice: Voice): string[] {
  const { judged, noLimits } = voice.phrases.explanations
  if (!hasLimits(channel)) return [noLimits]
  return voice.breaches(channel.id, value, value).length > 0 ? [] : [judged.within]
}

/** A short gap can hide an excursion, so a verdict always comes with its coverage. */
async function judgePast(channel: ChannelConfig, period: Period, skill: SkillContext): Promise<Answer> {
  const { toolbox, context, voice } = skill
  const input = { channel: channel.id, period: periodText(period) }
  const history = await toolbox.use(toolbox.tools.channelHistory, input, context)
  const { summary } = history
  const figures = capitalised(statisticText(channel.id, { statistic: 'range', period }, history, skill))
  if (!summary) return { lines: [figures] }
  const { judgedPast, noLimits } = voice.phrases.explanations
  const breaches = voice
    .breaches(channel.id, summary.min, summary.max)
    .map(({ side, limit }) => judgedPast[side](limit))
  const verdict = breaches.join(' ') || (hasLimits(channel) ? judgedPast.within : noLimits)
  const untold = summary.coverage < MENTION_COVERAGE_BELOW ? '' : ` ${coverageText(summary, voice)}`
  return { lines: [`${figures} ${verdict}${untold}`] }
}

function coverageText({ coverage }: Summary, voice: Voice): string {
  return voice.phrases.covered(Math.floor(coverage * 100))
}

function statisticText(channel: string, asked: Asked, history: ChannelHistory, skill: SkillContext): string {
  const { voice } = skill
  const { summary } = history
  const [name, span] = [voice.channel(channel), spanText(asked.period, voice)]
  if (!summary) return voice.phrases.noSamples(name, span)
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
  const { phrases } = voice
  const valueOf = (value: number): string => voice.value(channel, value)
  const timeOf = (iso: string | undefined): string | undefined => iso && timeText(iso, skill, period)
  if (moves) {
    if (summary.min === summary.max) return [phrases.allTheTime(valueOf(summary.max))]
    // A door has no highest value: it was open for some of the time.
    if (statistic !== 'change')
      return [phrases.partOfTheTime(valueOf(1), percentText(Math.min(Math.round(summary.mean * 100), 99)))]
    const coveredMs = summary.coverage * (Date.parse(to) - Date.parse(from))
    const moved = (on: boolean, { count, lastAt }: MovesView): string =>
      phrases.moves(voice.input(channel), on, count, moves.atLeast, timeOf(lastAt))
    return [
      moved(true, moves.on),
      moved(false, moves.off),
      phrases.timeSpent(valueOf(1), voice.duration(coveredMs * summary.mean)),
      phrases.timeSpent(valueOf(0), voice.duration(coveredMs * (1 - summary.mean))),
    ]
  }
  const isOverall = statistic === 'change' || statistic === 'range'
  if (used && isOverall) return [phrases.used(valueOf(used.amount), timeOf(used.resetAt))]
  if (ends && statistic === 'change') return [phrases.went(valueOf(ends.first), valueOf(ends.last))]
  const times = { min: timeOf(summary.minAt), max: timeOf(summary.maxAt), mean: undefined }
  const wanted = isOverall ? (['min', 'max', 'mean'] as const) : [statistic]
  return wanted.map(which => phrases.statistic(which, valueOf(summary[which]), times[which]))
}

function percentText(percent: number): string {
  return percent < 1 ? '<1%' : `${percent}%`
}
