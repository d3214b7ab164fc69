import * as v from 'valibot'
import { itemSchema, listedSchema, listUpTo, textUpTo } from '../protocol/item.ts'
import { timeText, validate } from '../../../base/protocol/validate.ts'
import { codeOf } from '../../../base/errors.ts'
import { callHub } from './hub-client.ts'
import type { AgentGardenParts } from './parts.ts'
import type { Proposal } from './proposal-table.ts'
import type { ImportProposals } from './proposals.ts'

/** A digest adds no proposals while this many are waiting. */
const ENOUGH_PENDING = 10
/** These errors are not the item's fault, so it is tried again with the next digest. */
const PASSING = ['NO_HUB', 'NOT_DELIVERED', 'NO_REPLY', 'TOO_MANY', 'STORAGE']

const digestSchema = v.object({
  until: timeText,
  items: listUpTo(v.object({ ...listedSchema.entries, reason: textUpTo(200) }), 100),
})

/** Turns what the hub finds new and relevant into a few proposals. No model takes part. */
export async function takeDigest(parts: AgentGardenParts, proposals: ImportProposals): Promise<Proposal[]> {
  const { agentId, store, timeline, link, config } = parts
  const hub = link.hubId
  const since = store.get<{ since: string | null }>(
    'SELECT since FROM garden_digests WHERE hub = ?',
    hub ?? '',
  )?.since
  const { items, until } = validate(
    digestSchema,
    await callHub(link, 'get_daily_digest', { agent_id: agentId, since }),
  )
  await proposals.review()

  const waiting = items.filter(item => item.safe_to_import)
  const made: Proposal[] = []
  while (made.length < config().proposalsPerDigest && proposals.pendingCount < ENOUGH_PENDING) {
    const next = waiting.shift()
    if (!next) break
    try {
      const item = validate(itemSchema, await callHub(link, 'get_shared', { skill_id: next.skill_id }))
      if (!proposals.knows(item))
        made.push(await proposals.receive({ item, reason: next.reason, viaHub: true }))
    } catch (error) {
      if (PASSING.includes(codeOf(error) ?? 'STORAGE')) throw error
    }
  }
  // If some items found no room, the cursor stays, so that the next digest asks for them again.
  const row = [hub, waiting.length === 0 ? until : (since ?? null), Math.round(timeline.steady())]
  await store.commit(() => store.run('INSERT OR REPLACE INTO garden_digests VALUES (?, ?, ?)', ...row))
  return made
}
