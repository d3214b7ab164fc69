import type { AgentHost, Running } from '../../host/module.ts'
import { packagesOnAgent } from '../skill-packages/api.ts'
import { openAgentDashboard } from './agent-dashboard.ts'
import { dashboardSection } from './config.ts'

export async function open(host: AgentHost): Promise<Running> {
  const { sensors, rules, simulation } = host.control
  const { installed } = await host.need(packagesOnAgent)
  return {
    hostNames: () => host.config(dashboardSection).hosts,
    routes: openAgentDashboard({
      ...host,
      ...host.records,
      sensors,
      rules,
      simulation,
      skills: installed,
      drivers: () => host.loaded().drivers,
      hasModel: () => host.model() !== undefined,
    }),
  }
}
