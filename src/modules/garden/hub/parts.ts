import type { Records } from '../../../control/records.ts'
import type { Model } from '../../../assistant/models/model.ts'
import type { Caller } from '../../../access/caller.ts'
import type { AgentLinks } from '../../sync/api.ts'

/** What a hub's garden is made from. */
export interface HubGardenParts extends Pick<Records, 'store' | 'timeline' | 'clock' | 'log'> {
  readonly hubId: string
  readonly links: AgentLinks
  /** The hub's model, within that caller's budget. */
  modelFor(caller: Caller): Model | undefined
}
