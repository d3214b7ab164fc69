import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature, HubHost } from '../feature.ts'

export const dashboardSchemas: readonly Schema[] = []

export function agentDashboard(_: AgentHost): Feature {
  return {}
}

export function hubDashboard(_: HubHost): Feature {
  return {}
}
