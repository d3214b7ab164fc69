import type { Agent } from '../../assistant/agent.ts'
import { LATENCY_BANDS_MS, type RequestTally } from '../../assistant/request-tally.ts'
import type { RefusalCode } from '../../control/action.ts'
import type { Caller } from '../../access/caller.ts'
import type { Installation } from '../../control/entities/installation.ts'
import type { EntityKind } from '../../control/entities/entity.ts'
import type { SyncView } from '../sync/api.ts'
import { entityMetrics } from './entity-metrics.ts'
import { counter, gauge, histogram, labelled, seconds } from './exposition.ts'
import type { OutputTally } from './output-tally.ts'

/** Prometheus sees no increase in a series that begins at 1, so every code begins at 0. */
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
  const { entities } = installation
  const mayRead = ({ noun }: EntityKind): boolean =>
    caller.can('use_tool', `read_${noun}`) || caller.can('use_tool', 'get_status')
  return [
    ...entities.kinds.filter(mayRead).flatMap(kind => entityMetrics(kind, entities.ofKind(kind))),
    ...(caller.can('read_logs')
      ? [...actionMetrics(installation, outputs), ...requestMetrics(agent.requests), ...syncMetrics(sync())]
      : []),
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

/** An agent that has never had a hub reports no backlog. */
function syncMetrics({ hubId, linked, waiting, lost, rejected }: SyncView): string[] {
  if (hubId === null && !linked) return []
  return [
    gauge('hercules_sync_linked', '1 while there is a link to the hub.', linked),
    gauge('hercules_sync_waiting', 'What the hub has not acknowledged yet.', labelled('kind', waiting)),
    counter('hercules_sync_lost_total', 'What will never reach the hub.', labelled('kind', lost)),
    counter('hercules_sync_rejected_total', 'What the hub refused to keep.', rejected),
  ]
}
