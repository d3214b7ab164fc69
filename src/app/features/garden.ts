import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature, Host } from '../feature.ts'
import type { SkillPackages } from './skill-packages.ts'
import type { AgentSync, HubSync } from './sync.ts'

export const agentGardenSchemas: readonly Schema[] = []
export const hubGardenSchemas: readonly Schema[] = []

export function agentGarden(_host: AgentHost, _sync: AgentSync, _packages: SkillPackages): Feature {
  return {}
}

export function hubGarden(_host: Host, _sync: HubSync): Feature {
  return {}
}
