import type { AgentHost, Feature, HubHost } from '../feature.ts'
import type { AgentGarden, hubGarden } from './garden.ts'

export function agentMcp(_: AgentHost, __: AgentGarden): Feature {
  return {}
}

export function hubMcp(_: HubHost, __: ReturnType<typeof hubGarden>): Feature {
  return {}
}
