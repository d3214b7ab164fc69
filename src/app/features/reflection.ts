import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature } from '../feature.ts'
import type { agentGarden } from './garden.ts'
import type { SkillPackages } from './skill-packages.ts'

export const reflectionSchemas: readonly Schema[] = []

export function reflection(
  _host: AgentHost,
  _packages: SkillPackages,
  _garden: ReturnType<typeof agentGarden>,
): Feature {
  return {}
}
