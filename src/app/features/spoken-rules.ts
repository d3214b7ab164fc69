import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature } from '../feature.ts'

export const spokenRulesSchemas: readonly Schema[] = []

export function spokenRules(_host: AgentHost): Feature {
  return {}
}
