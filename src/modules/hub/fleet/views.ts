/** What the fleet's routes answer. Times are ISO 8601 in UTC. */
import * as v from 'valibot'
import { backlogSchema } from '../../../base/protocol/backlog.ts'

export const FLEET_PATH = '/api/fleet'

const memberSchema = v.object({
  agentId: v.string(),
  name: v.optional(v.string()),
  version: v.optional(v.string()),
  simulated: v.optional(v.boolean()),
  online: v.boolean(),
  lastContact: v.string(),
  /** The backlog, as the agent last reported it. */
  ...v.partial(backlogSchema).entries,
  rejected: v.number(),
  /** How many are raised, by severity. */
  alerts: v.object({ critical: v.number(), warning: v.number(), info: v.number() }),
})

export const fleetViewSchema = v.object({ agents: v.array(memberSchema) })

export type MemberView = v.InferOutput<typeof memberSchema>
export type FleetView = v.InferOutput<typeof fleetViewSchema>

/** What `GET /api/fleet/:agentId` adds to each channel. Its chart is at `…/history/:channel/chart`, for up to 31 days. */
export interface MemberChannel {
  readonly labels: { readonly en: string; readonly ru: string }
  readonly opens: boolean
  /** The value is null if that read failed. */
  readonly latest: { readonly value: number | null; readonly at: string } | null
}
