/** What an agent and a hub both report. */
import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Approvals } from '../../access/approvals.ts'
import type { ModelService } from '../../assistant/models/chain.ts'
import type { Usage } from '../../assistant/models/retrying-provider.ts'
import type { Mesh } from '../mesh/api.ts'
import type { Caller } from '../../access/caller.ts'
import type { Clock } from '../../base/clock.ts'
import { VERSION } from '../../base/package.ts'
import type { Uses } from '../../base/services.ts'
import { counter, gauge, labelled, type Sample } from './exposition.ts'

const SEVERITIES = ['critical', 'warning', 'info'] as const

export interface NodeParts extends Uses<'store' | 'outbox' | 'clock'> {
  readonly role: 'agent' | 'hub'
  readonly simulated: boolean
  readonly mesh: Mesh
  readonly notices: Alerts
  readonly approvals: Approvals
  readonly model: ModelService | undefined
  readonly tokensPerDay: number
  /** How many HTTP requests were answered with each status. */
  readonly responses: Readonly<Record<number, number>>
}

/** A caller with no `logs` grant gets only what the manifest, health check and peer list show anyway. */
export function nodeMetrics(parts: NodeParts, caller: Caller): string[] {
  const { role, simulated, mesh, store } = parts
  const identity = { agent: mesh.access.credentials.id, role, version: VERSION }
  return [
    gauge('hercules_info', 'Who this is.', [[identity, 1]]),
    gauge('hercules_simulated', '1 if sensors and outputs are simulated.', simulated),
    gauge('hercules_storage_failing', '1 while nothing can be saved.', store.health.failing),
    ...peerMetrics(mesh),
    ...(caller.can('read_logs')
      ? [...upkeepMetrics(parts), ...modelMetrics(parts), ...processMetrics(parts.clock)]
      : []),
  ]
}

/** Anyone can announce a name, so only trusted peers' names become labels. */
function peerMetrics({ table }: Mesh): string[] {
  const peers = table.list()
  const trusted = peers.filter(peer => peer.trusted)
  return [
    gauge(
      'hercules_peer_online',
      '1 if this trusted agent or hub answers.',
      trusted.map(({ id, role, online }) => [{ peer: id, role }, online]),
    ),
    gauge(
      'hercules_peers_untrusted',
      'Agents and hubs that were found and are not trusted.',
      peers.length - trusted.length,
    ),
  ]
}

/** The outbox's queues are added up, since their names would reveal chats and webhooks. */
function upkeepMetrics({ notices, approvals, store, outbox, responses }: NodeParts): string[] {
  const [raised, queues] = [notices.active(), outbox.status()]
  const bySeverity = (alerts: typeof raised): Sample[] =>
    SEVERITIES.map(severity => [{ severity }, alerts.filter(alert => alert.severity === severity).length])
  const total = (field: 'waiting' | 'lost'): number => queues.reduce((sum, queue) => sum + queue[field], 0)
  return [
    gauge('hercules_alerts', 'Alerts that are raised.', bySeverity(raised)),
    gauge(
      'hercules_alerts_unacknowledged',
      'Raised alerts that nobody has acknowledged.',
      bySeverity(raised.filter(alert => alert.acknowledgedAt === null)),
    ),
    gauge('hercules_approvals_waiting', 'Approvals that wait for the owner.', approvals.list().length),
    gauge('hercules_outbox_waiting', 'Alerts and replies that wait to be sent.', total('waiting')),
    counter('hercules_outbox_lost_total', 'Alerts and replies that were given up.', total('lost')),
    gauge('hercules_storage_waiting', 'Changes that are only in memory.', store.health.waiting),
    counter('hercules_storage_lost_total', 'Changes that could not be saved.', store.health.lost),
    counter(
      'hercules_http_responses_total',
      'HTTP requests, refused ones included.',
      labelled('code', responses),
    ),
  ]
}

function modelMetrics({ model, tokensPerDay }: NodeParts): string[] {
  if (!model) return []
  // One model can be in the chain twice, on two servers.
  const links = model
    .usage()
    .map((usage, index) => ({ usage, labels: { model: usage.model, position: String(index + 1) } }))
  const each = (field: Exclude<keyof Usage, 'model'>): Sample[] =>
    links.map(({ usage, labels }) => [labels, usage[field]])
  return [
    gauge('hercules_model_up', '0 from when a model is given up on until it answers again.', each('working')),
    counter(
      'hercules_model_requests_total',
      'Requests to a model, each retry included.',
      links.flatMap(({ usage, labels }) =>
        labelled('outcome', { answered: usage.answers, failed: usage.failures }, labels),
      ),
    ),
    counter(
      'hercules_model_tokens_total',
      'Tokens used; an estimate where the provider gave no count.',
      each('tokens'),
    ),
    gauge('hercules_model_budget_used_tokens', 'Tokens used in the last 24 hours.', model.spentToday()),
    gauge('hercules_model_budget_tokens', 'Tokens allowed in 24 hours.', tokensPerDay),
  ]
}

/** These use the same names as Prometheus's own clients, so that ready-made dashboards find them. */
function processMetrics(clock: Clock): string[] {
  const [{ user, system }, { rss, heapUsed }] = [process.cpuUsage(), process.memoryUsage()]
  return [
    gauge('hercules_clock_synchronised', '1 once the wall clock has been set.', clock.synchronised()),
    counter('process_cpu_seconds_total', 'User and system CPU time.', (user + system) / 1e6),
    gauge('process_resident_memory_bytes', 'Resident memory.', rss),
    gauge(
      'process_start_time_seconds',
      'When the process started, in Unix time.',
      Math.round(performance.timeOrigin / 1000),
    ),
    gauge('nodejs_heap_size_used_bytes', 'JavaScript heap in use.', heapUsed),
  ]
}
