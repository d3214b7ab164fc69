import { meshPart } from '../mesh/api.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { memoryOnAgent } from '../memory/api.ts'
import { packagesOnAgent } from '../skill-packages/api.ts'
import { openAgentDashboard } from './agent-dashboard.ts'
import { dashboardSection } from './config.ts'

export async function open(host: AgentHost): Promise<Running> {
  const { entities, actionLog, rules, simulation } = host.control
  const { installed } = await host.need(packagesOnAgent)
  const { facts } = await host.need(memoryOnAgent)
  const { mesh } = await host.need(meshPart)
  return {
    hostNames: () => host.config(dashboardSection).hosts,
    routes: openAgentDashboard({
      ...host,
      ...host.records,
      entities,
      mesh,
      actionLog,
      rules,
      simulation,
      facts,
      skills: installed,
      drivers: () => host.loaded().drivers,
      hasModel: () => host.model() !== undefined,
    }),
  }
}
