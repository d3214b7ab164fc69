import type { Model } from '../../../assistant/models/model.ts'
import type { Caller } from '../../../access/caller.ts'
import type { AgentLinks } from '../../sync/api.ts'
import type { Clock } from '../../../base/clock.ts'
import type { Log } from '../../../base/log.ts'
import type { Store } from '../../../base/store/store.ts'
import type { Timeline } from '../../../base/store/timeline.ts'

/** What a hub's garden is made from. */
export interface GardenParts {
  readonly hubId: string
  readonly store: Store
  readonly timeline: Timeline
  readonly clock: Clock
  readonly log: Log
  readonly links: AgentLinks
  /** The hub's model, within that caller's budget. */
  modelFor(caller: Caller): Model | undefined
}
