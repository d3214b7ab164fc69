import type { FastifyInstance } from 'fastify'
import { agentRoutes } from '../server/routes/agent.ts'
import { deviceRoutes } from '../server/routes/devices.ts'
import { simulationRoutes } from '../server/routes/simulation.ts'
import { historyRoutes } from '../server/routes/history.ts'
import { meshRoutes } from '../modules/mesh/routes.ts'
import { ruleRoutes } from '../server/routes/rules.ts'
import { createServer } from '../server/server.ts'
import { upkeepRoutes } from '../server/routes/upkeep.ts'
import type { Environment } from '../base/profile/environment.ts'
import type { AgentRuntime } from './agent-runtime.ts'
import { rotateMeshKey } from '../access/secrets.ts'

export interface ServerOptions {
  readonly reload: () => Promise<void>
  readonly folder: string
  readonly env: Environment
}

export async function agentServer(
  runtime: AgentRuntime,
  { reload, folder, env }: ServerOptions,
): Promise<FastifyInstance> {
  const { agent, parts, records, control } = runtime
  const { store, outbox, log } = records
  const { mesh, audit } = parts
  const app = createServer({
    title: 'Hercules Edge agent',
    routes: [
      ...meshRoutes({ ...parts, node: agent, rotateMeshKey: key => rotateMeshKey(mesh, folder, env, key) }),
      ...agentRoutes({ ...parts, agent, reload }),
      ...upkeepRoutes({
        ...agent.toolbox.services,
        store,
        partlyRunning: () => runtime.starter.partlyRunning,
      }),
      ...deviceRoutes({ agent }),
      ...simulationRoutes(agent, control.simulation),
      ...ruleRoutes({ agent, rules: control.rules, outbox }),
      ...historyRoutes({ agent }),
      ...(await runtime.featureSet.routes()),
    ],
    authenticator: mesh.authenticator,
    audit,
    log,
    hosts: () => runtime.profile.dashboard.hosts,
  })
  for (const feature of runtime.features) feature.serve?.(app)
  return app
}
