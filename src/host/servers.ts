import type { FastifyInstance } from 'fastify'
import { rotateMeshKey } from '../access/secrets.ts'
import type { Environment } from '../base/profile/environment.ts'
import type { Route } from '../server/route.ts'
import { agentRoutes } from '../server/routes/agent.ts'
import { deviceRoutes } from '../server/routes/devices.ts'
import { historyRoutes } from '../server/routes/history.ts'
import { nodeRoutes } from '../server/routes/node.ts'
import { ruleRoutes } from '../server/routes/rules.ts'
import { simulationRoutes } from '../server/routes/simulation.ts'
import { upkeepRoutes } from '../server/routes/upkeep.ts'
import { createServer } from '../server/server.ts'
import type { AgentRuntime } from './agent-runtime.ts'
import type { NodeRuntime } from './node.ts'

interface ServerOptions {
  readonly folder: string
  readonly env: Environment
}

export function agentServer(
  runtime: AgentRuntime,
  options: ServerOptions & { readonly reload: () => Promise<void> },
): Promise<FastifyInstance> {
  const { agent, parts, records, control, installation } = runtime
  return nodeServer(runtime, options, installation().simulated, [
    ...agentRoutes({ ...parts, agent, reload: options.reload }),
    ...deviceRoutes({ agent, installation, actionLog: control.actionLog }),
    ...simulationRoutes(installation, control.simulation),
    ...ruleRoutes({ ...records, agent, rules: control.rules, profile: () => runtime.profile }),
    ...historyRoutes({ ...records, history: control.history, profile: () => runtime.profile }),
  ])
}

export function hubServer(runtime: NodeRuntime, options: ServerOptions): Promise<FastifyInstance> {
  return nodeServer(runtime, options, false, [])
}

async function nodeServer(
  runtime: NodeRuntime,
  { folder, env }: ServerOptions,
  simulated: boolean,
  routes: Route[],
): Promise<FastifyInstance> {
  const { host, access, modules, records, starter } = runtime
  await modules.open()
  const { id, role } = access.credentials
  const server = createServer({
    title: `Hercules Edge ${role}`,
    routes: [
      ...nodeRoutes({
        ...host,
        node: runtime.presence,
        keys: access.keys,
        pinged: (card, address) => modules.running.forEach(part => part.pinged?.(card, address)),
        rotateMeshKey: key => rotateMeshKey(access.credentials, folder, env, key),
      }),
      ...upkeepRoutes({
        agentId: id,
        simulated,
        store: records.store,
        partlyRunning: () => starter.partlyRunning,
      }),
      ...routes,
      ...modules.running.flatMap(part => part.routes ?? []),
    ],
    authenticator: access.authenticator,
    audit: host.audit,
    log: records.log,
    hosts: () => modules.running.flatMap(part => part.hostNames?.() ?? []),
  })
  for (const part of modules.running) part.serve?.(server)
  return server
}
