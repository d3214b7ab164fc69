import type { InstalledSkills } from '../../skills/installed.ts'
import type { AgentHost, Feature } from '../feature.ts'

export interface SkillPackages extends Feature {
  readonly installed: InstalledSkills
}

export function skillPackages(_host: AgentHost): SkillPackages {
  return { installed: { capabilities: () => [], find: () => undefined } }
}
