/** A request in words and its reply: the same on every transport. Unknown fields are ignored. */
import * as v from 'valibot'
import { MAX_HOPS, MAX_MESSAGE_LENGTH, MAX_TIMEOUT_MS } from './limits.ts'
import { rightsSchema } from './rights.ts'

const name = v.pipe(v.string(), v.minLength(1, 'It is empty'), v.maxLength(128, 'It is over 128 characters'))

export const envelopeSchema = v.object({
  requestId: name,
  /** This is only logged. The caller's identity comes from the credential. */
  sender: name,
  /** A capability's name, or `ask`. */
  intent: name,
  payload: v.object({
    message: v.pipe(
      v.string(),
      v.maxLength(MAX_MESSAGE_LENGTH, `It is over ${MAX_MESSAGE_LENGTH} characters. Say it more briefly`),
      v.regex(/\S/, 'It is empty'),
    ),
    /** `conversation`, if it is text, keeps one caller's conversations apart. */
    context: v.optional(v.unknown()),
  }),
  replyTo: v.optional(v.pipe(v.string(), v.maxLength(2000))),
  timeoutMs: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_TIMEOUT_MS))),
  traceId: v.optional(name),
  /** This is set on forwarding and never cleared. It can only take rights away. */
  origin: v.optional(
    v.object({
      caller: name,
      byModel: v.boolean(),
      /** A model wrote this sentence when the person had only asked a question, so a write needs approval. */
      doubtful: v.optional(v.boolean()),
      /** The sender's owner has not agreed to another agent's model seeing the request. */
      noModel: v.optional(v.boolean()),
      /** The agents that have forwarded the request, in order. */
      via: v.optional(v.pipe(v.array(name), v.maxLength(MAX_HOPS + 1))),
      rights: v.optional(rightsSchema),
    }),
  ),
})

export type Envelope = v.InferOutput<typeof envelopeSchema>

const actionSchema = v.object({
  /** Set when the output is not the answering agent's own. */
  agent: v.optional(v.string()),
  output: v.string(),
  on: v.boolean(),
  outcome: v.picklist(['done', 'refused', 'pending']),
  code: v.optional(v.string()),
})

export const replySchema = v.object({
  requestId: v.string(),
  status: v.picklist([
    'ok',
    'accepted',
    'needs_approval',
    'ambiguous',
    'refused',
    'unhandled',
    'timeout',
    'error',
  ]),
  agent: v.string(),
  mode: v.picklist(['skill', 'direct']),
  skill: v.optional(v.string()),
  result: v.object({
    text: v.string(),
    confidence: v.number(),
    actions: v.optional(v.array(actionSchema)),
    data: v.optional(v.unknown()),
  }),
  via: v.optional(v.array(v.string())),
  traceId: v.string(),
  simulated: v.optional(v.boolean()),
})

export type Reply = v.InferOutput<typeof replySchema>
export type Status = Reply['status']
