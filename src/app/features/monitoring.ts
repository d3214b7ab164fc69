/** Only the tally of outputs runs from the start. The rest loads at the first scrape. */
import type { NodeParts } from '../../gateways/metrics/node-metrics.ts'
import { OutputTally } from '../../gateways/metrics/output-tally.ts'
import type { Rights } from '../../protocol/caller.ts'
import type { AgentHost, Feature, Host, HubHost } from '../feature.ts'
import type { AgentSync } from './sync.ts'

export function agentMonitoring(host: AgentHost, { view: sync }: AgentSync): Feature {
  const { guard } = host.machinery
  const outputs = new OutputTally(host.records.clock)
  outputs.configure(host.profile().outputs, ({ safe }) => safe)
  guard.actions.subscribe(action => outputs.add(action))
  return {
    routes: routesOf(
      host,
      () => ({ role: 'agent', simulated: host.agent().toolbox.services.simulated }),
      async rights => {
        const { agentMetrics } = await import('../../gateways/metrics/agent-metrics.ts')
        return agentMetrics({ agent: host.agent(), outputs, sync }, rights)
      },
    ),
    configure: profile => outputs.configure(profile.outputs, ({ id }) => guard.state(id).on),
  }
}

export function hubMonitoring(host: HubHost): Feature {
  return {
    routes: routesOf(
      host,
      () => ({ role: 'hub', simulated: false }),
      async ({ logs }) => {
        const { fleetMetrics } = await import('../../gateways/metrics/fleet-metrics.ts')
        return logs ? fleetMetrics(host.fleet.roster.list()) : []
      },
    ),
  }
}

function routesOf(
  { records, mesh, approvals, audit, model, profile }: Host,
  identity: () => Pick<NodeParts, 'role' | 'simulated'>,
  own: (rights: Rights) => Promise<string[]>,
): Feature['routes'] {
  const scrape = async (rights: Rights): Promise<string[]> => {
    const { nodeMetrics } = await import('../../gateways/metrics/node-metrics.ts')
    const parts = { ...records, ...identity(), ...profile().budget, mesh, approvals, model: model() }
    return [...nodeMetrics(parts, rights), ...(await own(rights))]
  }
  return async () => {
    const { metricsRoute } = await import('../../gateways/metrics/route.ts')
    return [metricsRoute({ audit, clock: records.clock }, scrape)]
  }
}
