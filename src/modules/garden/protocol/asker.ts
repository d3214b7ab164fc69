import * as v from 'valibot'
import { type Caller, OWNER } from '../../../access/caller.ts'
import { agentId } from './item.ts'
import { proxyRequestSchema } from './proxy.ts'

/** Who will read an answer. A viewer who is no agent and no member sees only what is `public`. */
export interface Viewer {
  readonly agent?: string | undefined
  readonly member: boolean
}

export interface Asker extends Viewer {
  readonly caller: Caller
  readonly traceId?: string | undefined
}

export const OUTSIDER: Viewer = { member: false }

export function askerOf(caller: Caller, traceId?: string): Asker {
  const [kind, name] = caller.id.split(':')
  const member = caller.can('manage_garden') || kind === 'peer' || kind === 'hub'
  return { caller, member, agent: kind === 'peer' ? name : undefined, traceId }
}

/** The hub vouches for the viewer. */
export const proxiedSchema = v.object({
  request: v.object(proxyRequestSchema.entries),
  viewer: v.object({ agent: v.optional(agentId), member: v.boolean() }),
  traceparent: v.optional(v.string()),
})

export const THE_OWNER: Asker = { caller: OWNER, member: true }
