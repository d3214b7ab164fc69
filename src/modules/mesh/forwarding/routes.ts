import * as v from 'valibot'
import { envelopeSchema, replySchema } from '../../../base/protocol/envelope.ts'
import { MAX_HOPS } from '../../../base/protocol/limits.ts'
import { CALLBACK_PATH } from '../../../base/protocol/manifest.ts'
import { TRACE_PATH, traceSchema } from '../../../base/protocol/trace.ts'
import { traceIdIn } from '../../../base/trace-id.ts'
import type { AgentHost } from '../../../host/module.ts'
import { type Route, route } from '../../../server/route.ts'
import type { Mesh } from '../mesh.ts'
import { gatherTrace } from '../trace.ts'
import type { Forwarder } from './forwarder.ts'

const { message } = envelopeSchema.entries.payload.entries

export function forwardingRoutes(host: AgentHost, mesh: Mesh, forwarder: Forwarder): Route[] {
  const { audit } = host
  const { store, clock } = host.records
  return [
    route({
      method: 'POST',
      path: CALLBACK_PATH,
      summary: 'Receive the answer to a request that had replyTo; it joins its trace in the audit log',
      access: 'caller',
      extensible: true,
      audited: true,
      body: replySchema,
      handle: async ({ body: { traceId, requestId, status, result }, caller }) => {
        const entry = { traceId, caller: caller.id, operation: 'callback', status }
        audit.add({ ...entry, request: requestId, reply: result.text })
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
        timeoutMs: envelopeSchema.entries.timeoutMs,
        agents: v.optional(v.pipe(v.array(v.string()), v.maxLength(25))),
      }),
      handle: async ({ body: { message: text, agents, timeoutMs }, caller, headers }) => {
        const { fanOut } = await import('./fan-out.ts')
        const asked = { payload: { message: text }, timeoutMs, traceId: traceIdIn(headers.traceparent) }
        return host.agent.perform('fan-out', asked, caller, async context => {
          const parts = { mesh, forwarder, model: host.modelFor(caller), now: clock.monotonic() }
          const result = await fanOut({ text, agents }, parts, context)
          return {
            status: result.winner ? 'ok' : 'unhandled',
            mode: result.pickedBy === 'model' ? 'direct' : 'skill',
            text: result.winner?.text ?? '',
            value: { ...result, traceId: context.traceId },
          }
        })
      },
    }),
    route({
      method: 'POST',
      path: '/api/mesh/explain',
      summary: 'Where a sentence would go if no local skill understood it, and why; nothing is sent',
      access: 'configure',
      body: v.object({ message, intent: v.optional(v.string(), 'ask') }),
      handle: ({ body }) => {
        const wanted = { text: body.message, intent: body.intent, mayUseModel: mesh.config.borrowModels }
        const { outcome, peers, reasons } = forwarder.decide(wanted, [])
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
      handle: ({ param, caller, query }) =>
        gatherTrace(param('id'), caller, Number(query.hops ?? 0), { mesh, audit, clock }),
    }),
  ]
}
