import type { InstalledSkills } from '../../skills/installed.ts'
import type { AgentHost, Feature } from '../feature.ts'
import { agentDashboard } from './dashboard.ts'
import { declaredTools } from './declared-tools.ts'
import { type AgentGarden, agentGarden } from './garden.ts'
import { learning } from './learning.ts'
import { agentMcp } from './mcp.ts'
import { agentMonitoring } from './monitoring.ts'
import { mqtt } from './mqtt.ts'
import { reflection } from './reflection.ts'
import { sharedFacts } from './shared-facts.ts'
import { skillPackages } from './skill-packages.ts'
import { spokenRules } from './spoken-rules.ts'
import { agentSync } from './sync.ts'
import { agentTelegram } from './telegram.ts'

export interface AgentFeatures {
  readonly all: readonly Feature[]
  readonly installed: InstalledSkills
  readonly garden: AgentGarden
}

export function agentFeatures(host: AgentHost): AgentFeatures {
  const sync = agentSync(host)
  const packages = skillPackages(host)
  const garden = agentGarden(host, sync, packages)
  return {
    all: [
      packages,
      garden,
      learning(host, packages),
      reflection(host, packages, garden),
      spokenRules(host),
      declaredTools(host),
      sharedFacts(host),
      agentDashboard(host, packages),
      agentTelegram(host),
      mqtt(host),
      agentMcp(host, garden),
      agentMonitoring(host, sync),
      sync,
    ],
    installed: packages.installed,
    garden,
  }
}
