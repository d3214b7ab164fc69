import type { AgentHost, Feature } from '../feature.ts'

export function sharedFacts(_host: AgentHost): Feature {
  return {}
}
