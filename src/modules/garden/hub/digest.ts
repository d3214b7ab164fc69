import { listed } from '../quoting.ts'
import { audiencesOf, audienceOfAgent } from '../audiences.ts'
import { type Entry, prominence } from '../item-store.ts'
import type { Listed } from '../protocol/item.ts'
import type { Imports } from './imports.ts'
import type { Member } from './members.ts'
import type { HubGardenParts } from './parts.ts'

const LISTED_AT_MOST = 20
/** Agents with this share of their interests in common do the same job. */
const ALIKE_FROM = 0.6

type Suggested = Listed & { reason: string }

/** What others have shared with an agent since a time and that bears on it, the most relevant first. */
export function digestFor(
  member: Member,
  since: number,
  parts: HubGardenParts & { imports: Imports },
): Suggested[] {
  const { itemStore, members, imports } = parts
  const likeness = new Map<string, boolean>()
  const isAlike = (source: string): boolean => {
    if (!likeness.has(source)) likeness.set(source, areAlike(member, members.find(source)))
    return likeness.get(source) === true
  }
  const ranked = itemStore
    .recent(audiencesOf({ agent: member.id, member: true }), since)
    .filter(({ source }) => source !== member.id)
    .map(entry => ({ entry, ...relevance(entry, member, isAlike(entry.source)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.entry.seq - a.entry.seq)

  const items: Suggested[] = []
  for (const { entry, reason } of ranked) {
    const stored = itemStore.read(entry)
    if (stored && (imports.acceptedAt(member.id, stored.item) ?? -1) < stored.at)
      items.push({ ...listed(stored), reason })
    if (items.length === LISTED_AT_MOST) break
  }
  return items
}

function relevance(
  entry: Entry,
  { id, interests }: Member,
  alike: boolean,
): { score: number; reason: string } {
  const words = [...interests].reduce((sum, root) => sum + prominence(entry, root), 0)
  if (entry.readers.includes(` ${audienceOfAgent(id)} `))
    return { score: 1000 + words, reason: `${entry.source} shared it with you as a friend` }
  if (words > 0) return { score: words + Number(alike), reason: 'It is about your devices or interests' }
  return { score: Number(alike), reason: `${entry.source} has devices like yours` }
}

function areAlike(a: Member, b: Member | undefined): boolean {
  const common = [...a.interests].filter(root => b?.interests.has(root)).length
  return common > 0 && common >= ALIKE_FROM * Math.max(a.interests.size, b?.interests.size ?? 0)
}
