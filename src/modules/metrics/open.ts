/** Only the tallies run from the start. The rest loads at the first scrape. */
import { meshPart } from '../mesh/api.ts'
import type { NodeParts } from './node-metrics.ts'
import { OutputTally } from './output-tally.ts'
import type { Caller } from '../../access/caller.ts'
import type { AgentHost, Running, Host } from '../../host/module.ts'
import { fleetOnHub } from '../hub/api.ts'
import { syncOnAgent } from '../sync/api.ts'
import { metricsRoute } from './route.ts'

export function onAgent(host: AgentHost): Running {
  const { guard } = host.control
  const outputs = new OutputTally(host.records.clock)
  outputs.configure(host.profile().outputs, ({ safe }) => safe)
  host.actions.subscribe(action => outputs.add(action))
  return {
    ...monitoring(
      host,
      () => ({ role: 'agent', simulated: host.installation().simulated }),
      async caller => {
        const { agentMetrics } = await import('./agent-metrics.ts')
        const { view: sync } = await host.need(syncOnAgent)
        return agentMetrics({ agent: host.agent, installation: host.installation(), outputs, sync }, caller)
      },
    ),
    configure: profile => outputs.configure(profile.outputs, ({ id }) => guard.state(id).on),
  }
}

export function onHub(host: Host): Running {
  return monitoring(
    host,
    () => ({ role: 'hub', simulated: false }),
    async caller => {
      const { fleetMetrics } = await import('./fleet-metrics.ts')
      return caller.can('read_logs') ? fleetMetrics((await host.need(fleetOnHub)).fleet.roster.list()) : []
    },
  )
}

function monitoring(
  { records, need, approvals, audit, model, profile }: Host,
  identity: () => Pick<NodeParts, 'role' | 'simulated'>,
  own: (caller: Caller) => Promise<string[]>,
): Running {
  // Prometheus sees no increase in a series that begins at 1, so the statuses worth an alert begin at 0.
  const responses: Record<number, number> = { 200: 0, 401: 0, 403: 0, 429: 0, 500: 0 }
  const scrape = async (caller: Caller): Promise<string[]> => {
    const { nodeMetrics } = await import('./node-metrics.ts')
    const { mesh } = await need(meshPart)
    const parts = {
      ...records,
      ...identity(),
      ...profile().budget,
      mesh,
      approvals,
      responses,
      model: model(),
    }
    return [...nodeMetrics(parts, caller), ...(await own(caller))]
  }
  return {
    routes: [metricsRoute({ audit, clock: records.clock }, scrape)],
    serve(app) {
      app.addHook('onResponse', (_, { statusCode }, done) => {
        responses[statusCode] = (responses[statusCode] ?? 0) + 1
        done()
      })
    },
  }
}
