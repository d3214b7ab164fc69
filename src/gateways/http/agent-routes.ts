import * as v from 'valibot'
import type { Agent } from '../../agent/agent.ts'
import type { AuditLog } from '../../history/audit-log.ts'
import { envelopeSchema, replySchema } from '../../protocol/envelope.ts'
import { HEALTH_PATH, INTENT_PATH, MANIFEST_PATH, manifestSchema } from '../../protocol/manifest.ts'
import { isoTime } from '../../protocol/validate.ts'
import { count, type Route, route } from './route.ts'

export interface AgentParts {
  readonly agent: Agent
  readonly audit: AuditLog
  readonly storage: () => { failing: boolean; waiting: number; lost: number }
  readonly reload: () => Promise<void>
}

export function agentRoutes({ agent, audit, storage, reload }: AgentParts): Route[] {
  return [
    route({
      method: 'GET',
      path: MANIFEST_PATH,
      summary: 'What this agent is and can do',
      access: 'public',
      response: manifestSchema,
      handle: ({ origin }) => agent.manifest(origin),
    }),
    route({
      method: 'GET',
      path: HEALTH_PATH,
      summary: 'Whether the agent is up; "degraded" while it cannot save',
      access: 'public',
      response: v.object({
        status: v.picklist(['ok', 'degraded']),
        agentId: v.string(),
        simulated: v.boolean(),
      }),
      handle: () => ({
        status: storage().failing ? 'degraded' : 'ok',
        agentId: agent.id,
        simulated: agent.toolbox.services.simulated,
      }),
    }),
    route({
      method: 'POST',
      path: INTENT_PATH,
      summary: 'Ask or command in words',
      access: 'caller',
      body: envelopeSchema,
      response: replySchema,
      handle: ({ body, caller }) => agent.ask(body, caller),
    }),
    route({
      method: 'GET',
      path: '/api/approvals',
      summary: 'What waits for a decision',
      access: 'owner',
      handle: () => ({
        approvals: agent.toolbox.services.approvals
          .list()
          .map(it => ({ ...it, expiresAt: isoTime(it.expiresAt) })),
      }),
    }),
    route({
      method: 'POST',
      path: '/api/approvals/:id',
      summary: 'Approve or reject',
      access: 'owner',
      body: v.object({ decision: v.picklist(['approve', 'reject']) }),
      handle: async ({ param, body: { decision } }) => {
        const { status, result } = await agent.decide(param('id'), decision)
        return { id: param('id'), decision, status, result }
      },
    }),
    route({
      method: 'GET',
      path: '/api/audit',
      summary: 'Who asked what, newest first',
      access: 'owner',
      query: v.object({ limit: count(1000, 100), traceId: v.optional(v.string()) }),
      handle: async ({ query }) => ({
        entries: (await audit.latest(query.limit, query.traceId)).map(it => ({ ...it, at: isoTime(it.at) })),
      }),
    }),
    route({
      method: 'GET',
      path: '/api/storage',
      summary: 'Whether records are being saved, how many wait in memory and how many were lost',
      access: 'owner',
      handle: storage,
    }),
    route({
      method: 'POST',
      path: '/api/reload',
      summary: 'Read the profile again; an invalid one leaves the running one in force',
      access: 'owner',
      handle: async () => {
        await reload()
        return { reloaded: true }
      },
    }),
  ]
}
