/** The body of an item in each lane. A time with an `era` was taken by a clock that had not been set. */
import * as v from 'valibot'
import { text, whole } from './batch.ts'
import { MAX_PACKED_LENGTH } from '../../../base/messages.ts'

export const MAX_PUBLICATION_BYTES = 512 * 1024

/** The bounds keep a time within the range of a Date even after its correction is added. */
export const time = v.pipe(v.number(), v.minValue(-1e14), v.maxValue(1e14))
const era = v.nullable(v.number())
const channel = text(128)
/** A translatable message, which is sent beside its English wording. An older agent sends none. */
const packed = v.nullish(text(MAX_PACKED_LENGTH))

export const alertSchema = v.object({
  id: text(64),
  key: text(500),
  severity: v.picklist(['info', 'warning', 'critical']),
  message: text(1000),
  text: packed,
  at: time,
  era,
  acknowledgedAt: v.nullable(time),
  resolvedAt: v.nullable(time),
})

export const actionSchema = v.object({
  at: time,
  era,
  output: text(128),
  on: v.boolean(),
  changed: v.boolean(),
  outcome: text(32),
  by: text(200),
  reason: v.optional(v.string()),
  why: v.optional(v.string()),
  whyText: packed,
  ...v.entriesFromList(['code', 'limitedBy', 'blockedBy', 'traceId'], v.optional(text(128))),
  ...v.entriesFromList(['level', 'grantedMs', 'ranMs', 'chargedMs', 'retryInMs'], v.optional(v.number())),
  byModel: v.optional(v.boolean()),
})

export const publicationSchema = v.object({ kind: v.string(), key: v.string(), value: v.unknown() })

const limits = v.optional(v.object({ min: v.optional(v.number()), max: v.optional(v.number()) }))

export const channelSchema = v.looseObject({
  id: channel,
  unit: v.optional(text(200)),
  every: v.number(),
  maxAge: v.number(),
  limits,
  removed: v.boolean(),
})

export const gapSchema = v.object({
  channel,
  cause: v.picklist([
    'probe-failed',
    'agent-stopped',
    'power-lost',
    'storage-failed',
    'channel-removed',
    'clock-jumped',
  ]),
  detail: v.nullable(text(1000)),
  detail_message: v.nullish(text(MAX_PACKED_LENGTH)),
  lost: v.nullable(v.number()),
  from_at: time,
  from_era: era,
  to_at: v.nullable(time),
  to_era: era,
  least_ms: time,
  corrected: v.number(),
})

/** An SD card restored from a copy uses the same block ids again, but never at the same `steady` time. */
const block = { epoch: text(64), block: whole, steady: v.number() }

export const correctionSchema = v.object({ ...block, correction: time })

/** Some samples of one channel in one block of the log. */
export const spanSchema = v.object({
  ...block,
  channel,
  era,
  correction: v.nullable(time),
  simulated: v.picklist([0, 1]),
  /** The interval, and the unit, limits and calibration, that held then. */
  every: v.optional(v.number()),
  basis: v.optional(
    v.object({
      unit: v.pipe(v.string(), v.maxLength(200)),
      limits,
      calibrate: v.optional(v.pipe(v.array(v.tuple([v.number(), v.number()])), v.maxLength(1000))),
      offset: v.optional(v.number()),
    }),
  ),
  /** Each is `[seq, at, value]`. `seq` and `at` are relative to the sample before, so they compress well. */
  samples: v.pipe(v.array(v.tuple([whole, time, v.nullable(v.number())])), v.minLength(1)),
})

export type SyncedAlert = v.InferOutput<typeof alertSchema>
export type SyncedAction = v.InferOutput<typeof actionSchema>
export type SyncedGap = v.InferOutput<typeof gapSchema>
export type SyncedCorrection = v.InferOutput<typeof correctionSchema>
export type SyncedSpan = v.InferOutput<typeof spanSchema>
