import { FactSharing } from './fact-sharing.ts'
import type { AgentHost, Feature } from '../../host/feature.ts'

export function sharedFacts({ facts, mesh, records }: AgentHost): Feature {
  const sharing = new FactSharing({ ...records, facts, mesh })
  return {
    routes: async () => (await import('./routes.ts')).factRoutes(facts, sharing),
    start: () => sharing.start(),
    stop: () => sharing.stop(),
  }
}
