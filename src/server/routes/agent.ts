import * as v from 'valibot'
import type { Agent } from '../../assistant/agent.ts'
import type { Conversations } from '../../assistant/conversations.ts'
import { envelopeSchema, replySchema } from '../../base/protocol/envelope.ts'
import { INTENT_PATH } from '../../base/protocol/manifest.ts'
import { pageOf, paging } from '../paging.ts'
import { type Route, route, Sent } from '../route.ts'

export interface AgentParts {
  readonly agent: Agent
  readonly conversations: Conversations
  readonly reload: () => Promise<void>
}

export function agentRoutes({ agent, conversations, reload }: AgentParts): Route[] {
  return [
    route({
      method: 'POST',
      path: INTENT_PATH,
      summary: 'Ask or command in words; 202 if the answer follows at replyTo',
      access: 'caller',
      extensible: true,
      audited: true,
      body: envelopeSchema,
      response: replySchema,
      handle: async ({ body, caller, traceId }) => {
        const reply = await agent.ask({ ...body, traceId: body.traceId ?? traceId }, caller)
        return reply.status === 'accepted' ? new Sent(202, reply) : reply
      },
    }),
    route({
      method: 'GET',
      path: '/api/conversations',
      summary: 'The latest things said to this agent and its answers, newest first',
      access: 'read_conversations',
      query: v.object(paging(1000, 50)),
      handle: async call => {
        const { items, next } = await pageOf(call, slice =>
          conversations.latest(slice, call.caller.can('read_private')),
        )
        return { turns: items, next }
      },
    }),
    route({
      method: 'POST',
      path: '/api/reload',
      summary: 'Read the profile again; an invalid one leaves the running one in force',
      access: 'configure',
      handle: async () => {
        await reload()
        return { reloaded: true }
      },
    }),
  ]
}
