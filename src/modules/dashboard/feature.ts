import { sessionsSchema } from './schema.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { AgentHost, Feature, HubHost } from '../../host/feature.ts'
import type { HubGarden } from '../garden/feature.ts'
import { ownersHttps } from './https-feature.ts'
import type { SkillPackages } from '../skill-packages/feature.ts'

export const dashboardSchemas: readonly Schema[] = [sessionsSchema]

export function agentDashboard(host: AgentHost, packages: SkillPackages): Feature {
  const { sensors, rules, simulation } = host.control
  return {
    ...ownersHttps(host),
    routes: async () =>
      (await import('./agent-dashboard.ts')).openAgentDashboard({
        ...host,
        ...host.records,
        agent: host.agent(),
        sensors,
        rules,
        simulation,
        skills: packages.installed,
        drivers: () => host.loaded().drivers,
        hasModel: () => host.model() !== undefined,
      }),
  }
}

export function hubDashboard(host: HubHost, { garden }: HubGarden): Feature {
  return {
    ...ownersHttps(host),
    routes: async () =>
      (await import('./hub-dashboard.ts')).openHubDashboard({
        ...host,
        ...host.records,
        hubId: host.hub.id,
        garden,
      }),
  }
}
