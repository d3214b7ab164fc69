import * as v from 'valibot'

const channelSchema = v.object({
  status: v.picklist(['ok', 'stale', 'failed']),
  /** The value is null unless the status is ok, so an old value can never pass as current. */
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
  /** The time until the guard returns the output to its safe state. */
  leftMs: v.optional(v.number()),
  /** The time until rules take the output back from the owner. */
  manualLeftMs: v.optional(v.number()),
  /** The output ran for `withinMs` without the effect in `condition`, and cannot start until unlocked. */
  lock: v.optional(v.object({ condition: v.string(), withinMs: v.number() })),
  /** A start would be refused: by the stop rule in `blockedBy`, or else for what the output requires. */
  blocked: v.optional(
    v.object({ blockedBy: v.optional(v.string()), condition: v.string(), unknown: v.optional(v.boolean()) }),
  ),
  /** A person has made the output safe. `shutsOut` has the rules that want it meanwhile. */
  pause: v.optional(v.object({ by: v.string(), leftMs: v.number(), shutsOut: v.array(v.string()) })),
  /** Rules wait, because this stop rule ended the last run. */
  rest: v.optional(v.object({ rule: v.string(), leftMs: v.number() })),
  /** The rules that may not sound this alarm for their present cause. */
  silenced: v.optional(v.array(v.string())),
  chattering: v.optional(v.boolean()),
})

/** A control's other fields depend on its kind. */
export const controlSchema = v.looseObject({ kind: v.string() })

export const devicesSchema = v.object({
  channels: v.record(v.string(), channelSchema),
  outputs: v.record(v.string(), outputSchema),
  controls: v.optional(v.record(v.string(), controlSchema)),
  simulated: v.boolean(),
})

export type ChannelView = v.InferOutput<typeof channelSchema>
export type OutputView = v.InferOutput<typeof outputSchema>
export type DevicesView = v.InferOutput<typeof devicesSchema>

/** How often and how long an output was away from its safe state, which for most outputs means on. */
export interface RunTotals {
  readonly runs: number
  readonly ms: number
  /** Runs that the agent did not see end. Each counts up to its last sign of life. */
  readonly interrupted: number
}
