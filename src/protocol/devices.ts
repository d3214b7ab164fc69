import * as v from 'valibot'

const channelSchema = v.object({
  status: v.picklist(['ok', 'stale', 'failed']),
  /** Null unless the status is ok, so an old value can never pass as current. */
  value: v.nullable(v.number()),
  unit: v.string(),
  /** When the latest good value was read. */
  at: v.nullable(v.string()),
  ageMs: v.optional(v.number()),
  reason: v.optional(v.string()),
  lastValue: v.optional(v.number()),
  failures: v.number(),
})

export const outputSchema = v.object({
  on: v.boolean(),
  level: v.optional(v.number()),
  /** Until the guard returns it to its safe state. */
  leftMs: v.optional(v.number()),
  /** Until rules take it back from the owner. */
  manualLeftMs: v.optional(v.number()),
})

export const devicesSchema = v.object({
  channels: v.record(v.string(), channelSchema),
  outputs: v.record(v.string(), outputSchema),
  simulated: v.boolean(),
})

export type ChannelView = v.InferOutput<typeof channelSchema>
export type OutputView = v.InferOutput<typeof outputSchema>
export type DevicesView = v.InferOutput<typeof devicesSchema>
