import type { AgentHost, Host, Running } from '../../host/module.ts'
import { gardenOnAgent, gardenOnHub } from '../garden/api.ts'
import { mcpRoutes } from './routes.ts'
import type { OfferTo } from './tool.ts'

export function onAgent(host: AgentHost): Running {
  return serving(host, async () => {
    const [{ agentOffer }, { call }] = [await import('./agent-offer.ts'), await host.need(gardenOnAgent)]
    return agentOffer({ ...host, callGarden: call })
  })
}

export function onHub(host: Host): Running {
  return serving(host, async () => {
    const [{ hubOffer }, { call }] = [await import('./hub-offer.ts'), await host.need(gardenOnHub)]
    return hubOffer({ call, audit: host.audit, title: host.profile().agent.name })
  })
}

function serving({ records: { log }, audit }: Host, load: () => Promise<OfferTo>): Running {
  return { routes: mcpRoutes(load, { audit, log }) }
}
