/** What `GET /api/sync` on an agent and `GET /api/fleet` on a hub answer. */
import * as v from 'valibot'
import { queueSchema } from './batch.ts'

export const FLEET_PATH = '/api/fleet'

export const syncViewSchema = v.object({
  /** The hub that has this agent's records. */
  hubId: v.nullable(v.string()),
  linked: v.boolean(),
  problem: v.optional(v.string()),
  ...queueSchema.entries,
  maxWaiting: v.number(),
  rejected: v.number(),
})

const memberSchema = v.object({
  agentId: v.string(),
  name: v.optional(v.string()),
  version: v.optional(v.string()),
  simulated: v.optional(v.boolean()),
  online: v.boolean(),
  lastContact: v.string(),
  /** As the agent last reported it. */
  ...v.partial(queueSchema).entries,
  rejected: v.number(),
  /** How many are raised, by severity. */
  alerts: v.object({ critical: v.number(), warning: v.number(), info: v.number() }),
})

export const fleetViewSchema = v.object({ agents: v.array(memberSchema) })

export type SyncView = v.InferOutput<typeof syncViewSchema>
export type MemberView = v.InferOutput<typeof memberSchema>
export type FleetView = v.InferOutput<typeof fleetViewSchema>
