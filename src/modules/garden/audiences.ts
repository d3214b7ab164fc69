/** An item is meant for some audiences, and a viewer belongs to some. One in common lets the viewer see it. */
import type { Viewer } from './protocol/asker.ts'
import { isPrivate, type Item } from './protocol/item.ts'

export type Audiences = readonly string[]

const ANYONE = 'for:anyone'
const MEMBERS = 'for:members'
const HOME = 'for:home'
const OWNER = 'for:owner'

/** The owner belongs to these when asking through a model that may not see private content. */
export const AT_HOME: Audiences = [HOME]
export const EVERYTHING: Audiences = [HOME, OWNER]

export function audienceOfAgent(agent: string): string {
  return `for:agent:${agent}`
}

export function audiencesOf({ agent, member }: Viewer): Audiences {
  return [ANYONE, ...(member ? [MEMBERS] : []), ...(agent === undefined ? [] : [audienceOfAgent(agent)])]
}

export function sharedWith(item: Item): Audiences {
  if (isPrivate(item)) return []
  if (item.visibility !== 'friends') return [item.visibility === 'public' ? ANYONE : MEMBERS]
  return [item.source_agent, ...item.friends].map(audienceOfAgent)
}

export function isSharedWith(item: Item, agent: string): boolean {
  return audiencesOf({ agent, member: true }).some(audience => sharedWith(item).includes(audience))
}

/** An item that was accepted from another agent is never shared onward. */
export function readersInBase(item: Item, own: boolean): Audiences {
  return isPrivate(item) ? [OWNER] : [HOME, ...(own ? sharedWith(item) : [])]
}
