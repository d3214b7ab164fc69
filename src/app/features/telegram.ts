import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature, HubHost } from '../feature.ts'

export const telegramSchemas: readonly Schema[] = []

export function agentTelegram(_: AgentHost): Feature {
  return {}
}

export function hubTelegram(_: HubHost): Feature {
  return {}
}
