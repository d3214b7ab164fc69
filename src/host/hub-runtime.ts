import { bareManifest } from '../assistant/manifest.ts'
import { type Manifest, type Presence, revisionOf } from '../base/protocol/manifest.ts'
import { openRecords, type Records } from '../control/records.ts'
import type { Host } from './module.ts'
import { type NodeOptions, NodeRuntime } from './node.ts'
import { RunningModules } from './running-modules.ts'
import { schemasOf } from './schemas.ts'

/** A whole hub except its listener. */
export class HubRuntime extends NodeRuntime {
  readonly presence: Presence
  readonly modules: RunningModules<Host>

  static async start(options: NodeOptions): Promise<HubRuntime> {
    const { profile, modules } = options.loaded
    const id = profile.agent.id ?? `hub-${options.secrets.identity.suffix}`
    const records = await openRecords({ ...options, schemas: schemasOf('hub', modules) }, alerts =>
      alerts.configure(profile.alerts, { ...profile.agent, id, simulated: false }),
    )
    const runtime = new HubRuntime(id, options, records)
    records.timeline.start()
    await runtime.modules.open()
    return runtime
  }

  private constructor(id: string, options: NodeOptions, records: Records) {
    super('hub', id, options, records)
    // A hub takes no sentences, so it lists no capabilities.
    const manifest = (origin: string): Manifest =>
      bareManifest(origin, '/api/hub', this.access.credentials, this.profile.agent)
    this.presence = { manifest, ping: { rev: revisionOf(manifest('http://hub')), load: 0 } }
    this.modules = new RunningModules(
      options.loaded.modules.flatMap(({ hub = [] }) => hub),
      this.host,
    )
  }
}
