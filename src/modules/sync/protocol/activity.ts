/** What an agent tells its hub's dashboard: counts and ids, never words, and ages rather than times. */
import * as v from 'valibot'
import { text, whole as count } from './batch.ts'

/** Stands for the owner and every key together. No agent can have this id. */
export const CLIENTS = '(clients)'
/** These stand in a skill's place, and no skill can have their names. */
export const NO_SKILL = '(none)'
export const PRIVATE_SKILLS = '(private)'
export const MAX_ACTIVITY_ROWS = 200
export const MAX_AGE_MS = 1e12

const name = text(200)
const agoMs = v.pipe(count, v.maxValue(MAX_AGE_MS))
const rows = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.pipe(v.array(v.object(entries)), v.maxLength(MAX_ACTIVITY_ROWS))
const counts = rows({ party: name, count, failures: count, agoMs })

export const activityRequestSchema = v.object({ traceId: v.optional(name) })

export const activitySchema = v.object({
  /** Whether the hub has the `logs` grant. */
  granted: v.boolean(),
  sent: counts,
  received: counts,
  /** The steps of traces, newest first. */
  steps: rows({
    traceId: name,
    caller: name,
    callee: v.optional(name),
    operation: name,
    status: name,
    agoMs,
  }),
  uses: rows({
    skill: v.nullable(name),
    count,
    failures: count,
    refused: v.optional(count, 0),
    held: v.optional(count, 0),
  }),
  proposals: rows({
    skillId: name,
    /** A digest of the proposal's content, and its title. Both came from the hub, so neither is private. */
    proposalId: v.optional(name),
    title: v.optional(name),
    state: v.picklist(['pending', 'accepted', 'rejected', 'expired', 'withdrawn', 'replaced']),
    agoMs,
  }),
})

export type Activity = v.InferOutput<typeof activitySchema>
export type RequestCount = Activity['sent'][number]

/** The agent or hub that a caller's id names. */
export function partyOf(callerId: string): string {
  return /^(?:peer|hub):(.+)$/.exec(callerId)?.[1] ?? CLIENTS
}
