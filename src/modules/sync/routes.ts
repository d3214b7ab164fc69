import * as v from 'valibot'
import { type Route, route } from '../../server/route.ts'
import { backlogSchema } from '../../base/protocol/backlog.ts'

const syncViewSchema = v.object({
  /** The hub that has this agent's records. */
  hubId: v.nullable(v.string()),
  linked: v.boolean(),
  problem: v.optional(v.string()),
  ...backlogSchema.entries,
  maxWaiting: v.number(),
  rejected: v.number(),
})

export type SyncView = v.InferOutput<typeof syncViewSchema>

export function syncRoutes(view: () => SyncView): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/sync',
      summary: 'The link to the hub, what waits for it, and what was lost',
      access: 'read_logs',
      response: syncViewSchema,
      handle: view,
    }),
  ]
}
