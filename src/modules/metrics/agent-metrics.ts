import type { Agent } from '../../assistant/agent.ts'
import { LATENCY_BANDS_MS, type RequestTally } from '../../assistant/request-tally.ts'
import type { RefusalCode } from '../../control/action.ts'
import type { Caller } from '../../access/caller.ts'
import type { ChannelView } from '../../base/protocol/devices.ts'
import type { SyncView } from '../sync/protocol/views.ts'
import { channelsOf } from '../../assistant/tools/choices.ts'
import { channelView, type Installation } from '../../assistant/tools/views.ts'
import { counter, gauge, histogram, labelled, type Sample, seconds } from './exposition.ts'
import type { OutputTally } from './output-tally.ts'

const STATUSES: readonly ChannelView['status'][] = ['ok', 'stale', 'failed']

/** A series that begins at 1 shows no increase, so every code is there from the start. */
const NO_REFUSALS: Readonly<Record<RefusalCode, 0>> = {
  MIN_OFF: 0,
  MIN_ON: 0,
  DAILY_LIMIT: 0,
  INTERLOCKED: 0,
  BLOCKED: 0,
  LOCKED: 0,
  CANCELLED: 0,
  HARDWARE: 0,
  STORAGE: 0,
  STOPPING: 0,
  MODEL_DENIED: 0,
  FORBIDDEN: 0,
}

export interface AgentParts {
  readonly agent: Agent
  readonly installation: Installation
  readonly outputs: OutputTally
  readonly sync: () => SyncView
}

export function agentMetrics({ agent, installation, outputs, sync }: AgentParts, caller: Caller): string[] {
  const mayUse = (tool: string): boolean =>
    caller.can('use_tool', tool) || caller.can('use_tool', 'get_status')
  return [
    ...(mayUse('read_channel') ? channelMetrics(installation) : []),
    ...(mayUse('read_output') ? outputMetrics(installation) : []),
    ...(caller.can('read_logs')
      ? [...actionMetrics(installation, outputs), ...requestMetrics(agent.requests), ...syncMetrics(sync())]
      : []),
  ]
}

function channelMetrics(installation: Installation): string[] {
  const channels = channelsOf(installation.profile).map(config => ({
    ...channelView(installation, config),
    channel: config.id,
    quantity: config.quantity,
  }))
  return [
    gauge(
      'hercules_channel_value',
      'The current reading. A stale or failed channel has none.',
      channels.map(({ channel, quantity, unit, value }) => [{ channel, quantity, unit }, value]),
    ),
    gauge(
      'hercules_channel_status',
      '1 for the status that a channel has.',
      channels.flatMap(({ channel, status: actual }) =>
        STATUSES.map((status): Sample => [{ channel, status }, status === actual]),
      ),
    ),
    gauge(
      'hercules_channel_age_seconds',
      'Time since the latest good reading.',
      channels.map(({ channel, ageMs }) => [{ channel }, seconds(ageMs)]),
    ),
  ]
}

function outputMetrics({ profile, guard }: Installation): string[] {
  const states = profile.outputs.map(({ id }) => ({ labels: { output: id }, ...guard.state(id) }))
  return [
    gauge(
      'hercules_output_on',
      '1 if an output is on.',
      states.map(({ labels, on }) => [labels, on]),
    ),
    gauge(
      'hercules_output_level_ratio',
      "A dimmable output's level.",
      states.map(({ labels, level }) => [labels, level]),
    ),
  ]
}

function actionMetrics({ profile }: Installation, tally: OutputTally): string[] {
  const all = profile.outputs.map(({ id }) => ({ labels: { output: id }, ...tally.countsOf(id) }))
  return [
    counter(
      'hercules_output_on_seconds_total',
      'Time that an output has been on.',
      all.map(({ labels, onMs }) => [labels, seconds(onMs)]),
    ),
    counter(
      'hercules_output_switches_total',
      'Moves of an output, on or off.',
      all.map(({ labels, switches }) => [labels, switches]),
    ),
    counter(
      'hercules_output_refusals_total',
      'Commands that were refused.',
      all.flatMap(({ labels, refusals }) => labelled('code', { ...NO_REFUSALS, ...refusals }, labels)),
    ),
  ]
}

function requestMetrics({ byMode }: RequestTally): string[] {
  const modes = Object.entries(byMode)
  return [
    counter(
      'hercules_requests_total',
      'Requests answered, over every way in.',
      modes.flatMap(([mode, { statuses }]) => labelled('status', statuses, { mode })),
    ),
    histogram(
      'hercules_request_duration_seconds',
      'Time taken to answer a request.',
      LATENCY_BANDS_MS.map(ms => ms / 1000),
      modes.map(([mode, { bands, totalMs }]) => ({ labels: { mode }, counts: bands, sum: totalMs / 1000 })),
    ),
  ]
}

/** An agent that has never had a hub is not behind with one. */
function syncMetrics({ hubId, linked, waiting, lost, rejected }: SyncView): string[] {
  if (hubId === null && !linked) return []
  return [
    gauge('hercules_sync_linked', '1 while there is a link to the hub.', linked),
    gauge('hercules_sync_waiting', 'What the hub has not acknowledged yet.', labelled('kind', waiting)),
    counter('hercules_sync_lost_total', 'What will never reach the hub.', labelled('kind', lost)),
    counter('hercules_sync_rejected_total', 'What the hub refused to keep.', rejected),
  ]
}
