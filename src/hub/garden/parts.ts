import type { Model } from '../../llm/model.ts'
import type { Caller } from '../../protocol/caller.ts'
import type { AgentLinks } from '../../protocol/hub-link.ts'
import type { Clock } from '../../runtime/clock.ts'
import type { Log } from '../../runtime/log.ts'
import type { Store } from '../../store/store.ts'
import type { Timeline } from '../../store/timeline.ts'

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
