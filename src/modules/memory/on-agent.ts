import { meshPart } from '../mesh/api.ts'
import { FactSharing } from './fact-sharing.ts'
import { factRoutes } from './routes.ts'
import type { AgentHost, Running } from '../../host/module.ts'

export async function open({ facts, records, need }: AgentHost): Promise<Running & Pick<AgentHost, 'facts'>> {
  const { mesh } = await need(meshPart)
  const sharing = new FactSharing({ ...records, facts, mesh })
  return {
    facts,
    routes: factRoutes(facts, sharing),
    start: () => sharing.start(),
    stop: () => sharing.stop(),
  }
}
