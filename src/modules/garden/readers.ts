/** Who may see what. An item lists its readers, a viewer holds passes, and one in common is enough. */
import type { Viewer } from './protocol/asker.ts'
import { isPrivate, type Item } from './protocol/item.ts'

export type Passes = readonly string[]

const ANYONE = 'for:anyone'
const MEMBERS = 'for:members'
const HOME = 'for:home'
const OWNER = 'for:owner'

/** A base's owner, through a model that may not see private content. */
export const AT_HOME: Passes = [HOME]
export const EVERYTHING: Passes = [HOME, OWNER]

export function passOfAgent(agent: string): string {
  return `for:agent:${agent}`
}

export function passesOf({ agent, member }: Viewer): Passes {
  return [ANYONE, ...(member ? [MEMBERS] : []), ...(agent === undefined ? [] : [passOfAgent(agent)])]
}

export function sharedWith(item: Item): Passes {
  if (isPrivate(item)) return []
  if (item.visibility !== 'friends') return [item.visibility === 'public' ? ANYONE : MEMBERS]
  return [item.source_agent, ...item.friends].map(passOfAgent)
}

export function isSharedWith(item: Item, agent: string): boolean {
  return passesOf({ agent, member: true }).some(pass => sharedWith(item).includes(pass))
}

/** What a base accepted from another is not its own to pass on. */
export function readersInBase(item: Item, own: boolean): Passes {
  return isPrivate(item) ? [OWNER] : [HOME, ...(own ? sharedWith(item) : [])]
}
