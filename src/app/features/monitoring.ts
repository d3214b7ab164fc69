import type { AgentHost, Feature, HubHost } from '../feature.ts'
import type { AgentSync } from './sync.ts'

export function agentMonitoring(_: AgentHost, __: AgentSync): Feature {
  return {}
}

export function hubMonitoring(_: HubHost): Feature {
  return {}
}
