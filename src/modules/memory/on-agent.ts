import type { AgentHost, Running } from '../../host/module.ts'
import { meshPart } from '../mesh/api.ts'
import { FactSharing } from './fact-sharing.ts'
import type { Facts } from './facts.ts'
import { factRoutes } from './routes.ts'

export async function open({ records, need }: AgentHost, facts: Facts): Promise<Running> {
  const { mesh } = await need(meshPart)
  const sharing = new FactSharing({ ...records, facts, mesh })
  return { routes: factRoutes(facts, sharing), start: () => sharing.start(), stop: () => sharing.stop() }
}
