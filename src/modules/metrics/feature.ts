/** Only the tallies run from the start. The rest loads at the first scrape. */
import type { NodeParts } from './node-metrics.ts'
import { OutputTally } from './output-tally.ts'
import type { Rights } from '../../access/caller.ts'
import type { AgentHost, Feature, Host, HubHost } from '../../host/feature.ts'
import type { AgentSync } from '../sync/feature.ts'

export function agentMonitoring(host: AgentHost, { view: sync }: AgentSync): Feature {
  const { guard } = host.control
  const outputs = new OutputTally(host.records.clock)
  outputs.configure(host.profile().outputs, ({ safe }) => safe)
  guard.actions.subscribe(action => outputs.add(action))
  return {
    ...monitoring(
      host,
      () => ({ role: 'agent', simulated: host.agent().toolbox.services.simulated }),
      async rights => {
        const { agentMetrics } = await import('./agent-metrics.ts')
        return agentMetrics({ agent: host.agent(), outputs, sync }, rights)
      },
    ),
    configure: profile => outputs.configure(profile.outputs, ({ id }) => guard.state(id).on),
  }
}

export function hubMonitoring(host: HubHost): Feature {
  return monitoring(
    host,
    () => ({ role: 'hub', simulated: false }),
    async ({ logs }) => {
      const { fleetMetrics } = await import('./fleet-metrics.ts')
      return logs ? fleetMetrics(host.fleet.roster.list()) : []
    },
  )
}

function monitoring(
  { records, mesh, approvals, audit, model, profile }: Host,
  identity: () => Pick<NodeParts, 'role' | 'simulated'>,
  own: (rights: Rights) => Promise<string[]>,
): Feature {
  // A series that begins at 1 shows no increase, so those worth an alert are there from the start.
  const responses: Record<number, number> = { 200: 0, 401: 0, 403: 0, 429: 0, 500: 0 }
  const scrape = async (rights: Rights): Promise<string[]> => {
    const { nodeMetrics } = await import('./node-metrics.ts')
    const parts = {
      ...records,
      ...identity(),
      ...profile().budget,
      mesh,
      approvals,
      responses,
      model: model(),
    }
    return [...nodeMetrics(parts, rights), ...(await own(rights))]
  }
  return {
    async routes() {
      const { metricsRoute } = await import('./route.ts')
      return [metricsRoute({ audit, clock: records.clock }, scrape)]
    },
    serve(app) {
      app.addHook('onResponse', (_, { statusCode }, done) => {
        responses[statusCode] = (responses[statusCode] ?? 0) + 1
        done()
      })
    },
  }
}
