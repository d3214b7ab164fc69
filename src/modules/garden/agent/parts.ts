import type { Approvals } from '../../../access/approvals.ts'
import type { AuditLog } from '../../../access/audit-log.ts'
import type { Introduction } from '../protocol/introduction.ts'
import type { HubLink, Publications } from '../../sync/api.ts'
import type { Clock } from '../../../base/clock.ts'
import type { Log } from '../../../base/log.ts'
import type { Binding } from '../../skill-packages/binding.ts'
import type { SkillSummary } from '../../skill-packages/summary.ts'
import type { Store } from '../../../base/store/store.ts'
import type { Timeline } from '../../../base/store/timeline.ts'
import type { GardenConfig } from '../config.ts'
import type { IsOwnSecret } from './secrets.ts'

/** What a base is made from. The functions give what is current. */
export interface BaseParts {
  readonly agentId: string
  readonly store: Store
  readonly timeline: Timeline
  readonly clock: Clock
  readonly log: Log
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
}
