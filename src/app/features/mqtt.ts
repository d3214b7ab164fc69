import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature } from '../feature.ts'

export const mqttSchemas: readonly Schema[] = []

export function mqtt(_: AgentHost): Feature {
  return {}
}
