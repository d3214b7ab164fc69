import * as v from 'valibot'

export const TRACE_PATH = '/api/mesh/traces'

const stepSchema = v.object({
  /** The agent whose log this entry is from. */
  agent: v.string(),
  at: v.string(),
  caller: v.string(),
  /** Set when the agent sent the request on, rather than received it. */
  callee: v.optional(v.string()),
  operation: v.string(),
  status: v.string(),
  request: v.optional(v.string()),
  reply: v.optional(v.string()),
})

export const traceSchema = v.object({
  traceId: v.string(),
  steps: v.array(stepSchema),
  /** Agents on the path that could not be asked. */
  missing: v.array(v.string()),
})

export type Trace = v.InferOutput<typeof traceSchema>
