import type { Records } from '../../../control/records.ts'
import type { Approvals } from '../../../access/approvals.ts'
import type { AuditLog } from '../../../access/audit-log.ts'
import type { Caller } from '../../../access/caller.ts'
import type { Introduction } from '../protocol/introduction.ts'
import type { HubLink, Publications } from '../../sync/api.ts'
import type { Binding, SkillSummary } from '../../skill-packages/api.ts'
import type { GardenConfig } from '../config.ts'
import type { AnswerLive } from './live-answer.ts'
import type { IsOwnSecret } from './secrets.ts'

/** What an agent's garden is made from. The functions give what is current. */
export interface AgentGardenParts extends Pick<Records, 'store' | 'timeline' | 'clock' | 'log'> {
  readonly agentId: string
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly link: HubLink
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
