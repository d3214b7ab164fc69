import type { Uses } from '../../../base/services.ts'
import type { Model } from '../../../assistant/models/model.ts'
import type { Caller } from '../../../access/caller.ts'
import type { Links } from '../../hub/api.ts'
import type { ItemStore } from '../item-store.ts'
import type { Members } from './members.ts'

/** What a hub's garden is made from. */
export interface HubGardenParts extends Uses<'store' | 'timeline' | 'clock' | 'log'> {
  readonly hubId: string
  readonly links: Links
  readonly itemStore: ItemStore
  readonly members: Members
  /** The hub's model, within that caller's budget. */
  modelFor(caller: Caller): Model | undefined
}
