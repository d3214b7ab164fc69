import type { MemberView } from '../hub/api.ts'
import { counter, gauge, labelled, type Sample } from './exposition.ts'

/** A hub's view of its agents, each as it last reported. */
export function fleetMetrics(members: readonly MemberView[]): string[] {
  const each = (value: (member: MemberView) => Sample[1]): Sample[] =>
    members.map(member => [{ agent: member.agentId }, value(member)])
  const split = (label: string, field: 'alerts' | 'waiting' | 'lost'): Sample[] =>
    members.flatMap(member => labelled(label, member[field] ?? {}, { agent: member.agentId }))
  return [
    gauge('hercules_fleet_agents', 'Agents in the fleet.', members.length),
    gauge(
      'hercules_fleet_online',
      '1 while an agent is linked.',
      each(({ online }) => online),
    ),
    gauge(
      'hercules_fleet_simulated',
      "1 if an agent's sensors and outputs are simulated.",
      each(({ simulated }) => simulated),
    ),
    gauge(
      'hercules_fleet_last_contact_timestamp_seconds',
      'When an agent was last heard, in Unix time.',
      each(({ lastContact }) => Date.parse(lastContact) / 1000),
    ),
    gauge('hercules_fleet_alerts', "An agent's raised alerts.", split('severity', 'alerts')),
    gauge(
      'hercules_fleet_storage_failing',
      '1 while an agent cannot save.',
      each(({ storageFailing }) => storageFailing),
    ),
    gauge('hercules_fleet_sync_waiting', 'What an agent has yet to send.', split('kind', 'waiting')),
    counter('hercules_fleet_sync_lost_total', 'What an agent will never send.', split('kind', 'lost')),
    counter(
      'hercules_fleet_sync_rejected_total',
      'What the hub refused to keep.',
      each(({ rejected }) => rejected),
    ),
  ]
}
