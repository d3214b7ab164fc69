import { proposalIdOf } from '../../garden/agent/proposal-table.ts'
import { isSharedWith } from '../../garden/readers.ts'
import { Shelf } from '../../garden/shelf.ts'
import type { Proposals } from '../../dashboard/views.ts'
import type { Item } from '../../garden/protocol/item.ts'
import type { Activity } from '../../sync/protocol/activity.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { queuedOffers } from '../../garden/hub/imports.ts'
import type { GardenParts } from '../../garden/hub/parts.ts'
import type { Findings } from './survey.ts'

type Offer = Proposals['proposals'][number]
type Arrived = Activity['proposals'][number]

/** Those that wait at the hub, and what has become of those that arrived. Newest first. */
export function proposalsIn(
  { reports, at }: Findings,
  parts: Pick<GardenParts, 'store' | 'timeline' | 'clock'>,
): Offer[] {
  const shelf = new Shelf(parts)
  const sharedNow = (skillId: string, agentId: string): Item | undefined => {
    const [source = '', id = ''] = skillId.split('/')
    const item = shelf.get(source, id)
    return item && isSharedWith(item, agentId) ? item : undefined
  }
  const queued = queuedOffers(parts).map(({ agentId, skillId, agoMs }): Offer => {
    const item = sharedNow(skillId, agentId)
    return {
      agentId,
      skillId,
      title: item?.title,
      state: item ? 'queued' : 'withdrawn',
      at: isoTime(at - agoMs),
    }
  })
  const arrived = [...reports].flatMap(([agentId, { proposals }]) =>
    proposals.map((proposal, index): Offer => {
      const { skillId, title, agoMs } = proposal
      const standing = standingOf(proposal, proposals.slice(0, index), sharedNow(skillId, agentId))
      return { agentId, skillId, title, ...standing, at: isoTime(at - agoMs) }
    }),
  )
  return [...queued, ...arrived].sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
}

/** An agent knows what it did with its copy, and only the hub knows what has become of the original. */
function standingOf(
  { skillId, state, proposalId }: Arrived,
  newer: readonly Arrived[],
  shared: Item | undefined,
): Pick<Offer, 'state' | 'since'> {
  if (state !== 'accepted' && state !== 'pending') return { state }
  if (newer.some(other => other.skillId === skillId && other.state === 'accepted'))
    return { state: 'replaced' }
  if (!shared) return state === 'pending' ? { state: 'withdrawn' } : { state, since: 'withdrawn' }
  const isChanged = proposalId !== undefined && proposalId !== proposalIdOf(shared)
  return { state, since: isChanged ? 'changed' : undefined }
}
