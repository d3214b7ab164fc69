/** The two calls by which an agent's records reach its hub. Times are ms since 1970. */
import * as v from 'valibot'
import { backlogSchema } from '../../../base/protocol/backlog.ts'

export const RESUME_METHOD = 'sync.resume'
export const PUSH_METHOD = 'sync.push'
export const MAX_ITEMS = 1000

/** The lanes, in the order that they fill a batch. Each has a cursor, so alerts never wait for a backlog. */
export const RECORD_LANES = ['alert', 'publication', 'channel', 'action', 'gap', 'correction'] as const
const LANES = [...RECORD_LANES, 'sample'] as const

export type RecordLane = (typeof RECORD_LANES)[number]
export type Lane = (typeof LANES)[number]

export const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
export const text = (max: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(max))

const cursorsSchema = v.object(v.entriesFromList(LANES, whole))

/** In each lane, the position up to which the hub has everything. */
export type Cursors = v.InferOutput<typeof cursorsSchema>

export function cursorsOf(positionIn: (lane: Lane) => number): Cursors {
  return Object.fromEntries(LANES.map(lane => [lane, positionIn(lane)])) as Cursors
}

export const AT_START = cursorsOf(() => 0)

/** Positions are valid within one lineage. A restore, a new SD card or other channels start another. */
const lineage = text(64)

export const MAX_NAMED = 200
const namedSchema = v.object({ id: v.string(), names: v.object({ en: v.string(), ru: v.string() }) })
const namedList = v.optional(v.pipe(v.array(namedSchema), v.maxLength(MAX_NAMED)))

/** What the agent's owner calls a channel or an output. */
export type Named = v.InferOutput<typeof namedSchema>

export const resumeSchema = v.object({
  lineage,
  /** What the agent remembers being acknowledged. */
  cursors: cursorsSchema,
  /** How far the agent's change log reached when it last sent. */
  offered: whole,
  about: v.object({
    version: text(64),
    name: text(200),
    timezone: text(64),
    simulated: v.optional(v.boolean()),
    channels: namedList,
    outputs: namedList,
  }),
})

export const resumedSchema = v.object({
  /** The lesser of what the two ends remember. */
  cursors: cursorsSchema,
  /** The hub's own cursor over samples. */
  samplesHeld: whole,
})

const itemSchema = v.object({
  lane: text(32),
  /** The record's permanent name. A record that comes again under it replaces the first. */
  name: text(200),
  position: whole,
  /** The body is JSON text, so an unreadable one harms no other item. Null withdraws a publication. */
  body: v.nullable(v.string()),
})

export const pushSchema = v.object({
  lineage,
  after: cursorsSchema,
  through: cursorsSchema,
  items: v.pipe(v.array(itemSchema), v.maxLength(MAX_ITEMS)),
  /** The lanes that are now fully sent. The agent no longer has any record that it has not named in them. */
  complete: v.pipe(v.array(text(32)), v.maxLength(32)),
  /** The agent's backlog as it will be once this batch is acknowledged. */
  queue: backlogSchema,
})

export const pushedSchema = v.object({ rejected: whole })

export type Resume = v.InferOutput<typeof resumeSchema>
export type Resumed = v.InferOutput<typeof resumedSchema>
export type Item = v.InferOutput<typeof itemSchema>
export type Push = v.InferOutput<typeof pushSchema>
export type Pushed = v.InferOutput<typeof pushedSchema>
