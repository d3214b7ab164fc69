import type { AgentHost, Feature } from '../feature.ts'

export function declaredTools(_host: AgentHost): Feature {
  return {}
}
