import { type Item, proposalIdOf } from '../protocol/item.ts'
import { isSharedWith } from '../audiences.ts'
import type { Proposals } from './views.ts'
import type { Activity } from '../../sync/api.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import { OFFER_EXPIRES_MS } from './imports.ts'
import type { HubGardenParts } from './parts.ts'
import type { Findings } from '../../hub/api.ts'

export type Offer = Proposals['proposals'][number]
type Arrived = Activity['proposals'][number]

/** Lists the offers that wait at the hub and what became of those that arrived, newest first. */
export function offersIn({ reports, at }: Findings, { store, timeline, itemStore }: HubGardenParts): Offer[] {
  const sharedNow = (skillId: string, agentId: string): Item | undefined => {
    const [source = '', id = ''] = skillId.split('/')
    const item = itemStore.get(source, id)
    return item && isSharedWith(item, agentId) ? item : undefined
  }
  const waiting = store.all<{ agentId: string; skillId: string; agoMs: number }>(
    `SELECT agent AS agentId, link AS skillId, :now - expiresSteady + ${OFFER_EXPIRES_MS} AS agoMs
     FROM garden_offers WHERE expiresSteady > :now`,
    { now: Math.round(timeline.steady()) },
  )
  const queued = waiting.map(({ agentId, skillId, agoMs }): Offer => {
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
