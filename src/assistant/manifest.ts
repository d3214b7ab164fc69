import type { Credentials } from '../access/identity/credentials.ts'
import type { AgentConfig, BaseProfile } from '../base/profile/profile.ts'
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
import type { InstalledSkills } from './skills/installed.ts'
import type { Toolbox } from './tools/toolbox.ts'
import type { Installation } from '../control/entities/installation.ts'

/** What the agent itself is called, as in "the pump in the north greenhouse". */
export function placesOf(id: string, { agent: { name, names = [] } }: BaseProfile): string[] {
  return [name, id, `${id} ${name}`, ...names]
}

interface Offered {
  readonly installation: Installation
  readonly toolbox: Toolbox
  readonly installed: InstalledSkills
  readonly model: Model | undefined
}

/** The fields that agents and hubs share. The caller reached `origin`, and requests go to `path`. */
export function bareManifest(
  origin: string,
  path: string,
  { id, fingerprint }: Credentials,
  config: AgentConfig,
): Manifest {
  return {
    agentId: id,
    version: VERSION,
    displayName: config.name,
    description: config.description,
    endpoint: origin + path,
    health: origin + HEALTH_PATH,
    transport: 'http',
    protocol: 1,
    fingerprint,
    transports: ['http', 'https'].map(type => ({ type, url: `${type}://${new URL(origin).host}${path}` })),
    auth: { type: 'apikey', header: 'X-Api-Key' },
    capabilities: [],
    models: { primary: null, fallback: [] },
  }
}

export function manifestOf(
  origin: string,
  credentials: Credentials,
  { installation, toolbox, installed, model }: Offered,
): Manifest {
  const { profile, simulated, entities } = installation
  const [primary = null, ...fallback] = model?.names ?? []
  return {
    ...bareManifest(origin, INTENT_PATH, credentials, profile.agent),
    capabilities: [...toolbox.capabilities, ...installed.capabilities()],
    models: { primary, fallback },
    simulated,
    vocabulary: vocabularyOf(credentials.id, installation),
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
