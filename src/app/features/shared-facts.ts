import { FactSharing } from '../../memory/fact-sharing.ts'
import type { AgentHost, Feature } from '../feature.ts'

export function sharedFacts({ facts, mesh, records }: AgentHost): Feature {
  const sharing = new FactSharing({ ...records, facts, mesh })
  return {
    routes: async () => (await import('../../gateways/http/fact-routes.ts')).factRoutes(facts, sharing),
    start: () => sharing.start(),
    stop: () => sharing.stop(),
  }
}
