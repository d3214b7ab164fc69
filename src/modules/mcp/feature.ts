import type { OfferTo } from './tool.ts'
import type { AgentHost, Feature, Host, HubHost } from '../../host/feature.ts'
import type { AgentGarden, HubGarden } from '../garden/feature.ts'

export function agentMcp(host: AgentHost, { base }: AgentGarden): Feature {
  return mcp(host, async () => {
    const { agentOffer } = await import('./agent-offer.ts')
    return agentOffer({ agent: host.agent(), base, audit: host.audit })
  })
}

export function hubMcp(host: HubHost, { garden }: HubGarden): Feature {
  return mcp(host, async () => {
    const { hubOffer } = await import('./hub-offer.ts')
    return hubOffer({ garden: await garden(), audit: host.audit, title: host.profile().agent.name })
  })
}

function mcp({ records: { log }, audit }: Host, load: () => Promise<OfferTo>): Feature {
  return {
    routes: async () => (await import('./routes.ts')).mcpRoutes(load, { audit, log }),
  }
}
