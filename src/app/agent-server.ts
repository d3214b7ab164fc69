import { createHash, timingSafeEqual } from 'node:crypto'
import type { FastifyInstance } from 'fastify'
import { agentRoutes } from '../gateways/http/agent-routes.ts'
import { deviceRoutes } from '../gateways/http/device-routes.ts'
import { historyRoutes } from '../gateways/http/history-routes.ts'
import { ruleRoutes } from '../gateways/http/rule-routes.ts'
import { createServer } from '../gateways/http/server.ts'
import { OWNER } from '../protocol/caller.ts'
import type { AgentRuntime } from './agent-runtime.ts'

export { listen } from '../gateways/http/server.ts'

const digest = (key: string): Buffer => createHash('sha256').update(key).digest()

export function agentServer(
  runtime: AgentRuntime,
  ownerKey: string,
  reload: () => Promise<void>,
): FastifyInstance {
  const { agent, audit, records, machinery } = runtime
  const ownerDigest = digest(ownerKey)
  return createServer({
    title: 'Hercules Edge agent',
    routes: [
      ...agentRoutes({ agent, audit, reload, storage: () => records.store.health }),
      ...deviceRoutes({ agent, simulation: machinery.simulation }),
      ...ruleRoutes({ agent, rules: machinery.rules, outbox: records.outbox }),
      ...historyRoutes({ agent }),
    ],
    // Digests have one length, so the comparison takes the same time whatever was sent.
    authenticate: key => (timingSafeEqual(digest(key), ownerDigest) ? OWNER : undefined),
    log: records.log,
  })
}
