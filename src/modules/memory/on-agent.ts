import { FactSharing } from './fact-sharing.ts'
import { factRoutes } from './routes.ts'
import type { AgentHost, Running } from '../../host/module.ts'

export function open({ facts, mesh, records }: AgentHost): Running & Pick<AgentHost, 'facts'> {
  const sharing = new FactSharing({ ...records, facts, mesh })
  return {
    facts,
    routes: factRoutes(facts, sharing),
    start: () => sharing.start(),
    stop: () => sharing.stop(),
  }
}
