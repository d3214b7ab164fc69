import * as v from 'valibot'
import type { Agent } from '../../assistant/agent.ts'
import type { Neighbours } from '../../modules/mesh/forwarding/neighbours.ts'
import { gatherTrace, type TraceParts } from '../../modules/mesh/trace.ts'
import type { Conversations } from '../../assistant/conversations.ts'
import { envelopeSchema, replySchema } from '../../base/protocol/envelope.ts'
import { MAX_HOPS } from '../../base/protocol/limits.ts'
import { CALLBACK_PATH, INTENT_PATH } from '../../base/protocol/manifest.ts'
import { TRACE_PATH, traceSchema } from '../../base/protocol/trace.ts'
import { traceIdIn } from '../../base/trace-id.ts'
import type { Store } from '../../base/store/store.ts'
import { pageOf, paging } from '../paging.ts'
import { type Route, route, Sent } from '../route.ts'

export interface AgentParts extends TraceParts {
  readonly agent: Agent
  readonly neighbours: Neighbours
  readonly conversations: Conversations
  readonly store: Store
  readonly reload: () => Promise<void>
}

const { payload, timeoutMs } = envelopeSchema.entries
const { message } = payload.entries

export function agentRoutes(parts: AgentParts): Route[] {
  const { agent, neighbours, mesh, audit, conversations, store, reload } = parts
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
      handle: async ({ body, caller, headers }) => {
        const traceId = body.traceId ?? traceIdIn(headers.traceparent)
        const reply = await agent.ask({ ...body, traceId }, caller)
        return reply.status === 'accepted' ? new Sent(202, reply) : reply
      },
    }),
    route({
      method: 'POST',
      path: CALLBACK_PATH,
      summary: 'Receive the answer to a request that had replyTo; it joins its trace in the audit log',
      access: 'caller',
      extensible: true,
      audited: true,
      body: replySchema,
      handle: async ({ body: { traceId, requestId, status, result }, caller }) => {
        audit.add({
          traceId,
          caller: caller.id,
          operation: 'callback',
          request: requestId,
          status,
          reply: result.text,
        })
        await store.flush()
        return { received: true }
      },
    }),
    route({
      method: 'POST',
      path: '/api/mesh/fan-out',
      summary: 'Ask several agents one read-only question, and pick the best answer',
      access: 'caller',
      audited: true,
      body: v.object({
        message,
        timeoutMs,
        agents: v.optional(v.pipe(v.array(v.string()), v.maxLength(25))),
      }),
      handle: ({ body, caller, headers }) =>
        agent.fanOut({ ...body, traceId: traceIdIn(headers.traceparent) }, caller),
    }),
    route({
      method: 'POST',
      path: '/api/mesh/explain',
      summary: 'Where a sentence would go if no local skill understood it, and why; nothing is sent',
      access: 'configure',
      body: v.object({ message, intent: v.optional(v.string(), 'ask') }),
      handle: ({ body }) => {
        const wanted = { text: body.message, intent: body.intent, mayUseModel: mesh.config.borrowModels }
        const { outcome, peers, reasons } = neighbours.decide(wanted, [])
        return { outcome, agents: peers.map(({ id }) => id), reasons }
      },
    }),
    route({
      method: 'GET',
      path: `${TRACE_PATH}/:id`,
      summary: "A request's whole path, gathered from the agents on it",
      access: 'caller',
      extensible: true,
      query: v.object({
        hops: v.optional(v.picklist(Array.from({ length: MAX_HOPS }, (_, n) => String(n + 1)))),
      }),
      response: traceSchema,
      handle: ({ param, caller, query }) => gatherTrace(param('id'), caller, Number(query.hops ?? 0), parts),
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
