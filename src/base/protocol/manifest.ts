import { hash } from 'node:crypto'
import * as v from 'valibot'
import { OUTPUT_KINDS, QUANTITIES } from '../profile/profile.ts'

export const MANIFEST_PATH = '/agent.manifest.json'
export const INTENT_PATH = '/api/mesh/intent'
export const PING_PATH = '/api/mesh/ping'
export const CALLBACK_PATH = '/api/mesh/callback'
export const HEALTH_PATH = '/api/health'
export const AGENT_PORT = 8421
export const HUB_PORT = 8420

// Another machine's manifest is untrusted input, so everything in it has a bound.
const text = (most: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(most))
const some = <Item extends v.GenericSchema>(
  item: Item,
  most: number,
): v.GenericSchema<v.InferInput<Item>[], v.InferOutput<Item>[]> => v.pipe(v.array(item), v.maxLength(most))

/** A manifest with more names for one thing would be refused whole by whoever reads it. */
export const MAX_NAMES = 32

const named = { id: text(128), names: some(text(200), MAX_NAMES) }

/** What the agent's devices are called, so that a neighbour can tell which sentences it would understand. */
const vocabularySchema = v.object({
  places: some(text(200), MAX_NAMES),
  sensors: some(
    v.object({
      ...named,
      // A newer agent may know more quantities and kinds than this one.
      channels: some(
        v.object({ ...named, quantity: v.fallback(v.picklist(QUANTITIES), 'other'), binary: v.boolean() }),
        32,
      ),
    }),
    256,
  ),
  outputs: some(
    v.object({
      ...named,
      kind: v.fallback(v.picklist(OUTPUT_KINDS), 'switch'),
      dimmable: v.boolean(),
      safe: v.optional(v.boolean()),
    }),
    256,
  ),
  controls: v.optional(some(v.object({ ...named, kind: text(64) }), 256)),
})

const capabilitySchema = v.object({ name: text(128), triggers: some(text(500), 2000) })

/** The manifest is public, so it holds no secret and no reading. */
export const manifestSchema = v.object({
  agentId: text(64),
  version: text(64),
  displayName: text(200),
  description: text(1000),
  endpoint: text(400),
  health: text(400),
  transport: v.literal('http'),
  protocol: v.number(),
  fingerprint: text(128),
  transports: some(v.object({ type: text(32), url: text(400) }), 16),
  auth: v.object({ type: v.literal('apikey'), header: text(64) }),
  capabilities: some(capabilitySchema, 500),
  models: v.object({ primary: v.nullable(text(300)), fallback: some(text(300), 32) }),
  simulated: v.optional(v.boolean()),
  vocabulary: v.optional(vocabularySchema),
  /** Agents of one group drive the same things, so any of them may take a command. */
  group: v.optional(text(64)),
  /** A gateway has no devices, and passes questions on. */
  gateway: v.optional(v.boolean()),
})

/** A sign of life. `rev` changes with the manifest, and `load` counts the requests under way. */
export const pingSchema = v.object({ rev: text(64), load: v.pipe(v.number(), v.minValue(0)) })

export type Manifest = v.InferOutput<typeof manifestSchema>
export type Capability = v.InferOutput<typeof capabilitySchema>
export type Vocabulary = v.InferOutput<typeof vocabularySchema>
export type Ping = v.InferOutput<typeof pingSchema>

export function revisionOf(manifest: Manifest): string {
  return hash('sha256', JSON.stringify(manifest)).slice(0, 12)
}

export function namedInManifest(device: { id: string; names: readonly string[] }): {
  id: string
  names: string[]
} {
  return { id: device.id, names: device.names.slice(0, MAX_NAMES) }
}

/** What an agent or a hub tells the network about itself. */
export interface Presence {
  readonly ping: Ping
  /** `origin` is the address at which the caller reached this agent or hub. */
  manifest(origin: string): Manifest
}
