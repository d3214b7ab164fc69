import type { InstalledSkills } from '../../skills/installed.ts'
import type { AgentHost, Feature } from '../feature.ts'
import { agentGarden } from './garden.ts'
import { sharedFacts } from './shared-facts.ts'
import { skillPackages } from './skill-packages.ts'
import { agentSync } from './sync.ts'

export interface AgentFeatures {
  readonly all: readonly Feature[]
  readonly installed: InstalledSkills
}

export function agentFeatures(host: AgentHost): AgentFeatures {
  const sync = agentSync(host)
  const packages = skillPackages(host)
  return {
    all: [packages, agentGarden(host, sync, packages), sharedFacts(host), sync],
    installed: packages.installed,
  }
}
