import type { AgentLinks, HubLink, PublicationReceiver, Publications } from '../../protocol/hub-link.ts'
import type { Schema } from '../../store/schema.ts'
import type { AgentHost, Feature, Host } from '../feature.ts'

export const agentSyncSchemas: readonly Schema[] = []
export const hubSyncSchemas: readonly Schema[] = []

export interface AgentSync extends Feature {
  readonly link: HubLink
  readonly publications: Publications
}

export interface HubSync extends Feature {
  readonly links: AgentLinks
  readonly publications: PublicationReceiver
}

const opened = { subscribe: () => () => {} }

export function agentSync(_host: AgentHost): AgentSync {
  return { link: { hubId: undefined, opened, call: async () => {}, handle() {} }, publications: { put() {} } }
}

export function hubSync(_host: Host): HubSync {
  return {
    links: { isOnline: () => false, opened, call: async () => {}, handle() {} },
    publications: { receive() {} },
  }
}
