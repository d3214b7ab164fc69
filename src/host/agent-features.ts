import type { InstalledSkills } from '../assistant/skills/installed.ts'
import type { AgentHost, Feature } from './feature.ts'
import { agentDashboard } from '../modules/dashboard/feature.ts'
import { declaredTools } from '../modules/declared-tools/feature.ts'
import { type AgentGarden, agentGarden } from '../modules/garden/feature.ts'
import { learning } from '../modules/learning/feature.ts'
import { agentMcp } from '../modules/mcp/feature.ts'
import { agentMonitoring } from '../modules/metrics/feature.ts'
import { mqtt } from '../modules/mqtt/feature.ts'
import { reflection } from '../modules/reflection/feature.ts'
import { sharedFacts } from '../modules/memory/feature.ts'
import { skillPackages } from '../modules/skill-packages/feature.ts'
import { spokenRules } from '../modules/spoken-rules/feature.ts'
import { agentSync } from '../modules/sync/feature.ts'
import { agentTelegram } from '../modules/telegram/feature.ts'

export interface AgentFeatures {
  readonly byName: Readonly<Record<string, Feature>>
  readonly installed: InstalledSkills
  readonly garden: AgentGarden
}

export function agentFeatures(host: AgentHost): AgentFeatures {
  const sync = agentSync(host)
  const packages = skillPackages(host)
  const garden = agentGarden(host, sync, packages)
  return {
    byName: {
      skills: packages,
      garden,
      learning: learning(host, packages),
      reflection: reflection(host, packages, garden),
      rules: spokenRules(host),
      tools: declaredTools(host),
      facts: sharedFacts(host),
      dashboard: agentDashboard(host, packages),
      telegram: agentTelegram(host),
      mqtt: mqtt(host),
      mcp: agentMcp(host, garden),
      metrics: agentMonitoring(host, sync),
      sync,
    },
    installed: packages.installed,
    garden,
  }
}
