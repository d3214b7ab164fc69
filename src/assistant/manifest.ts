import type { Mesh } from '../modules/mesh/mesh.ts'
import type { BaseProfile } from '../base/profile/profile.ts'
import {
  HEALTH_PATH,
  INTENT_PATH,
  type Manifest,
  MAX_NAMES,
  namedInManifest,
  type Vocabulary,
} from '../base/protocol/manifest.ts'
import { VERSION } from '../base/package.ts'
import type { Model } from './models/model.ts'
import type { Toolbox } from './tools/toolbox.ts'
import type { Installation } from '../control/entities/installation.ts'

/** What the agent itself is called, as in "the pump in the north greenhouse". */
export function placesOf(id: string, { agent: { name, names = [] } }: BaseProfile): string[] {
  return [name, id, `${id} ${name}`, ...names]
}

interface Offered {
  readonly installation: Installation
  readonly toolbox: Toolbox
  readonly model: Model | undefined
}

/** `origin` is the address at which the caller reached this agent. */
export function manifestOf(origin: string, mesh: Mesh, { installation, toolbox, model }: Offered): Manifest {
  const { profile, simulated, entities } = installation
  const { id, fingerprint } = mesh.access.credentials
  const [primary = null, ...fallback] = model?.names ?? []
  return {
    agentId: id,
    version: VERSION,
    displayName: profile.agent.name,
    description: profile.agent.description,
    endpoint: origin + INTENT_PATH,
    health: origin + HEALTH_PATH,
    transport: 'http',
    protocol: 1,
    fingerprint,
    transports: mesh.transportsAt(origin),
    auth: { type: 'apikey', header: 'X-Api-Key' },
    capabilities: toolbox.capabilities,
    models: { primary, fallback },
    simulated,
    vocabulary: vocabularyOf(id, installation),
    group: mesh.config.group,
    gateway: entities.all.length === 0 || undefined,
  }
}

function vocabularyOf(agentId: string, { profile, entities }: Installation): Vocabulary {
  const controls = entities.listed('controls').map(it => ({ ...namedInManifest(it), kind: it.kind.name }))
  return Object.assign(
    { places: placesOf(agentId, profile).slice(0, MAX_NAMES), sensors: [], outputs: [] },
    ...entities.kinds.map(kind => kind.vocabulary?.(profile)),
    controls.length > 0 && { controls },
  ) as Vocabulary
}
