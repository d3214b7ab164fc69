import type { Uses } from '../../../base/services.ts'
import type { Approvals } from '../../../access/approvals.ts'
import type { AuditLog } from '../../../access/audit-log.ts'
import type { Caller } from '../../../access/caller.ts'
import type { Introduction } from '../protocol/introduction.ts'
import type { Uplink, Publications } from '../../sync/api.ts'
import type { Binding, SkillSummary } from '../../skill-packages/api.ts'
import type { GardenConfig } from '../config.ts'
import type { ItemStore } from '../item-store.ts'
import type { AnswerLive } from './live-answer.ts'
import type { IsOwnSecret } from './secrets.ts'

/** What an agent's garden is made from. The functions give what is current. */
export interface AgentGardenParts extends Uses<'store' | 'timeline' | 'clock' | 'log'> {
  readonly agentId: string
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly link: Uplink
  readonly publications: Publications
  readonly packages: {
    export(name: string): object
    inspect(bundle: unknown): SkillSummary
    rehearse(bundle: unknown): Promise<Binding>
    install(bundle: unknown, options: { devices: Binding }): Promise<unknown>
  }
  readonly isOwnSecret: IsOwnSecret
  readonly config: () => GardenConfig
  readonly introduction: () => Introduction
  readonly callerOf: (id: string) => Caller
  readonly answerLive: AnswerLive
  readonly modelSeesPrivate: () => boolean
}

/** The store of items loads with the rest of the garden, on first use. */
export type LoadedParts = AgentGardenParts & { readonly itemStore: ItemStore }
