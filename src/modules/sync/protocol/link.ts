/** What travels on the link between an agent and its hub: each message is one frame, as deflated JSON. */
import * as v from 'valibot'

export const LINK_PATH = '/api/link'
/** This header of the upgrade's answer gives the hub's id, since behind a proxy no certificate does. */
export const HUB_HEADER = 'hercules-hub'
/** The limit holds before and after inflation. */
export const MAX_FRAME_BYTES = 2 * 1024 * 1024
export const INTENT_METHOD = 'intent'
export const ACTIVITY_METHOD = 'activity'

const id = v.pipe(v.number(), v.safeInteger())

/** A frame with nothing but `sent` is a heartbeat. */
export const frameSchema = v.object({
  /** Ms since the sender opened the link. */
  sent: v.pipe(v.number(), v.finite()),
  call: v.optional(
    v.object({
      id,
      method: v.pipe(v.string(), v.maxLength(64)),
      /** When the call expires, in ms since the receiver opened the link. */
      expires: v.number(),
      /** The parameters are JSON text, so that unreadable ones fail only their own call. */
      params: v.string(),
    }),
  ),
  reply: v.optional(
    v.union([
      v.object({ id, result: v.string() }),
      v.object({ id, error: v.object({ code: v.string(), message: v.string() }) }),
    ]),
  ),
})

export type Frame = v.InferOutput<typeof frameSchema>

/** The name of the only API key that may link as an agent. */
export function keyNameOf(agentId: string): string {
  return `agent-${agentId}`
}
