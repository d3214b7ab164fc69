import * as v from 'valibot'

export const MANIFEST_PATH = '/agent.manifest.json'
export const INTENT_PATH = '/api/mesh/intent'
export const HEALTH_PATH = '/api/health'
export const AGENT_PORT = 8421

const capabilitySchema = v.object({ name: v.string(), triggers: v.array(v.string()) })

/** Public: it holds no secret and no reading. */
export const manifestSchema = v.object({
  agentId: v.string(),
  version: v.string(),
  displayName: v.string(),
  description: v.string(),
  endpoint: v.string(),
  health: v.string(),
  transport: v.literal('http'),
  protocol: v.number(),
  fingerprint: v.string(),
  transports: v.array(v.object({ type: v.string(), url: v.string() })),
  auth: v.object({ type: v.literal('apikey'), header: v.string() }),
  capabilities: v.array(capabilitySchema),
  models: v.object({ primary: v.nullable(v.string()), fallback: v.array(v.string()) }),
  simulated: v.optional(v.boolean()),
})

export type Manifest = v.InferOutput<typeof manifestSchema>
export type Capability = v.InferOutput<typeof capabilitySchema>
