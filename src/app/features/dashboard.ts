import { sessionsSchema } from '../../gateways/dashboard/schema.ts'
import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature, HubHost } from '../feature.ts'
import type { HubGarden } from './garden.ts'
import { ownersHttps } from './https.ts'
import type { SkillPackages } from './skill-packages.ts'

export const dashboardSchemas: readonly Schema[] = [sessionsSchema]

export function agentDashboard(host: AgentHost, packages: SkillPackages): Feature {
  const { sensors, rules, simulation } = host.machinery
  return {
    ...ownersHttps(host),
    routes: async () =>
      (await import('../../gateways/dashboard/agent-dashboard.ts')).openAgentDashboard({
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
      (await import('../../gateways/dashboard/hub-dashboard.ts')).openHubDashboard({
        ...host,
        ...host.records,
        hubId: host.hub.id,
        garden,
      }),
  }
}
