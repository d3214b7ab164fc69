import type { Access } from '../access/access.ts'
import type { AgentConfig } from '../base/profile/profile.ts'
import { HEALTH_PATH, type Manifest, type Ping, revisionOf } from '../base/protocol/manifest.ts'
import { VERSION } from '../base/package.ts'

/** How a hub presents itself to the mesh. It takes no sentences, so it lists no capabilities. */
export class Hub {
  readonly id: string
  readonly ping: Ping
  readonly #access: Access
  readonly #config: AgentConfig

  constructor(access: Access, config: AgentConfig) {
    this.id = access.credentials.id
    this.#access = access
    this.#config = config
    this.ping = { rev: revisionOf(this.manifest('http://hub')), load: 0 }
  }

  manifest(origin: string): Manifest {
    const urls = ['http', 'https'].map(type => ({ type, url: `${type}://${new URL(origin).host}/api/hub` }))
    return {
      agentId: this.id,
      version: VERSION,
      displayName: this.#config.name,
      description: this.#config.description,
      endpoint: `${origin}/api/hub`,
      health: origin + HEALTH_PATH,
      transport: 'http',
      protocol: 1,
      fingerprint: this.#access.credentials.fingerprint,
      transports: urls,
      auth: { type: 'apikey', header: 'X-Api-Key' },
      capabilities: [],
      models: { primary: null, fallback: [] },
    }
  }
}
