import { setImmediate as nextTurn } from 'node:timers/promises'
import * as v from 'valibot'
import { languageOf } from '../../../base/language.ts'
import { word } from '../../../base/messages.ts'
import { accusative } from '../../../base/profile/labels.ts'
import { type ChannelConfig, isMeter } from '../../../base/profile/profile.ts'
import type { RunTotals } from '../../../base/protocol/devices.ts'
import { isoTime, textReadBy } from '../../../base/protocol/validate.ts'
import type { Action } from '../../../control/action.ts'
import type { Installation } from '../../../control/entities/installation.ts'
import { ValueChanges, isSteady, type Moves, onlyRises } from '../../../control/history/changes.ts'
import type { History } from '../../../control/history/queries.ts'
import type { Summary } from '../../../control/history/tally.ts'
import { channelOf, channelsOf, channelTriggers, idChoice, outputTriggers } from '../../tools/choices.ts'
import { NAMED_PERIODS, type Span, spanOf } from '../../tools/periods.ts'
import type { ToolServices } from '../../tools/services.ts'
import { defineTool, type Tool } from '../../tools/tool.ts'

const periodText = textReadBy(
  text => spanOf(text, 0, 'UTC'),
  `One of ${NAMED_PERIODS.join(', ')}; or a duration back from now, such as "6h" or "7d"`,
)

export type ActionView = Omit<Action, 'at' | 'why'> & { readonly at: string; readonly why?: string }

export function actionView({ why, ...action }: Action, language = 'en'): ActionView {
  return { ...action, at: isoTime(action.at), ...(why && { why: word(why, language) }) }
}

export interface ChannelHistory {
  readonly from: string
  readonly to: string
  /** Absent if the period has no good sample. */
  readonly summary?: {
    readonly min: number
    readonly minAt: string
    readonly max: number
    readonly maxAt: string
    readonly mean: number
    /** The share of the period that samples cover, 0 to 1. */
    readonly coverage: number
  }
  /** How often an input went on and off. `atLeast` marks lower bounds, as some detail is no longer kept. */
  readonly moves?: { readonly on: MovesView; readonly off: MovesView; readonly atLeast: boolean }
  /** How much a meter counted. If it was reset in the period, the amount counts only from `resetAt`. */
  readonly used?: { readonly amount: number; readonly resetAt: string | undefined }
  /** The value at each end of the period, for a channel that is neither an input nor a meter. */
  readonly ends?: { readonly first: number; readonly last: number }
}

export interface MovesView {
  readonly count: number
  readonly lastAt: string | undefined
}

export interface OutputHistory extends RunTotals {
  readonly from: string
  readonly to: string
  readonly lastOn?: ActionView | undefined
  readonly lastOff?: ActionView | undefined
}

export function channelHistory(
  services: ToolServices,
): Tool<{ channel: string; period: string }, ChannelHistory> {
  const { profile, clock, history } = services
  return defineTool({
    name: 'channel_history',
    description:
      "Gives a sensor's lowest, highest and mean value over a period, how often an input such as a door went on and off, and how much a meter counted.",
    triggers: channelTriggers(profile, (en, ru) => [`lowest ${en} last night`, `${ru} за вчера`]),
    input: v.strictObject({ channel: idChoice(channelsOf(profile)), period: periodText }),
    async run({ channel, period }) {
      const { from, to } = spanOf(period, clock.now(), profile.agent.timezone)
      const log = await history()
      const summary = log.summary(channel, from, to)
      const changes = summary && (await changesView(log, channelOf(profile, channel), { from, to }))
      return { from: isoTime(from), to: isoTime(to), summary: summary && summaryView(summary), ...changes }
    },
  })
}

function summaryView({ min, minAt, max, maxAt, mean, coverage }: Summary): ChannelHistory['summary'] {
  return { min, minAt: isoTime(minAt), max, maxAt: isoTime(maxAt), mean, coverage }
}

async function changesView(
  log: History,
  channel: ChannelConfig,
  span: Span,
): Promise<Pick<ChannelHistory, 'moves' | 'used' | 'ends'>> {
  const changes = new ValueChanges()
  // A roll-up does not keep the first value of its hour.
  const isEnough = channel.binary ? isSteady : isMeter(channel) ? onlyRises : (): boolean => !!changes.first
  for (const hour of log.outline(channel.id, span, isEnough)) {
    for (const tally of hour) changes.add(tally)
    // Yielding here keeps a long period from delaying an output's timer.
    await nextTurn()
  }
  const { rises, falls, coarse, first, last, countedFrom } = changes
  if (channel.binary) return { moves: { on: movesView(rises), off: movesView(falls), atLeast: coarse } }
  if (!first || !last || !countedFrom) return {}
  if (!isMeter(channel)) return { ends: { first: first.value, last: last.value } }
  const resetAt = countedFrom === first ? undefined : isoTime(countedFrom.at)
  return { used: { amount: last.value - countedFrom.value, resetAt } }
}

function movesView({ count, lastAt }: Moves): MovesView {
  return { count, lastAt: lastAt === undefined ? undefined : isoTime(lastAt) }
}

/** How often and how long an output ran in a period, the present run included. Charts use it too. */
export function runTotals(
  { actionLog, guard, clock }: Installation & Pick<ToolServices, 'actionLog'>,
  output: string,
  from: number,
  to: number,
): RunTotals {
  const { runs, ms, interrupted } = actionLog.runsBetween(output, from, to)
  const now = clock.now()
  const since = now - (guard.awayMs(output) ?? -Infinity)
  const running = since < to
  const presentMs = running ? Math.max(0, Math.min(now, to) - Math.max(since, from)) : 0
  return { runs: runs + Number(running), ms: Math.round(ms + presentMs), interrupted }
}

export function outputHistory(
  services: ToolServices,
): Tool<{ output: string; period: string }, OutputHistory> {
  const { profile, clock, actionLog } = services
  return defineTool({
    name: 'output_history',
    permission: 'read_logs',
    description: 'Tells how long and how often an output ran in a period, and who last switched it and why.',
    triggers: outputTriggers(profile, (en, ru) => [
      `why did the ${en} run?`,
      `когда включали ${accusative(ru)}?`,
    ]),
    input: v.strictObject({ output: idChoice(profile.outputs), period: periodText }),
    async run({ output, period }, { reason }) {
      await actionLog.settled()
      const { from, to } = spanOf(period, clock.now(), profile.agent.timezone)
      const [lastOn, lastOff] = [true, false].map(on => actionLog.lastMove(output, on, from, to))
      return {
        from: isoTime(from),
        to: isoTime(to),
        ...runTotals(services, output, from, to),
        lastOn: lastOn && actionView(lastOn, languageOf(reason)),
        lastOff: lastOff && actionView(lastOff, languageOf(reason)),
      }
    },
  })
}
