import { Access } from '../access/access.ts'
import { Approvals } from '../access/approvals.ts'
import { AuditLog } from '../access/audit-log.ts'
import { ownSecretsIn, type Secrets } from '../access/secrets.ts'
import { ConfiguredModel } from '../assistant/models/configured-model.ts'
import { meteredModel } from '../assistant/models/metered-model.ts'
import type { Environment } from '../base/profile/environment.ts'
import { configIn } from '../base/profile/section.ts'
import type { Address } from '../base/protocol/address.ts'
import type { Presence } from '../base/protocol/manifest.ts'
import { Starter } from '../base/starter.ts'
import type { Sync } from '../base/store/connection.ts'
import type { Uses } from '../base/services.ts'
import type { Records } from '../control/records.ts'
import type { Host, Loaded } from './module.ts'
import type { RunningModules } from './running-modules.ts'
import type { Profile } from './sections.ts'

export interface NodeOptions extends Uses<'clock' | 'log'> {
  readonly loaded: Loaded
  readonly secrets: Secrets
  /** With no folder, nothing is kept. */
  readonly folder?: string | undefined
  readonly env: Environment
  readonly sync?: Sync | undefined
}

/** What an agent and a hub have in common. */
export abstract class NodeRuntime {
  readonly records: Records
  readonly starter: Starter
  readonly access: Access
  readonly host: Host
  abstract readonly modules: Omit<RunningModules<never>, never>
  abstract readonly presence: Presence
  address: Address | undefined
  listener: ReturnType<Host['listener']>
  protected readonly model: ConfiguredModel
  protected loaded: Loaded

  protected constructor(role: 'agent' | 'hub', id: string, options: NodeOptions, records: Records) {
    const [approvals, audit] = [new Approvals(records), new AuditLog(records)]
    const access = new Access({
      ...records,
      id,
      role,
      secrets: options.secrets,
      config: options.loaded.profile.access,
    })
    this.access = access
    this.loaded = options.loaded
    this.records = records
    this.starter = new Starter(records)
    this.model = new ConfiguredModel(records, options.env, this.starter)
    this.model.configure(this.profile)
    this.host = {
      records,
      starter: this.starter,
      access,
      presence: () => this.presence,
      approvals,
      audit,
      folder: options.folder,
      isOwnSecret: ownSecretsIn(options),
      profile: () => this.profile,
      config: section => configIn(this.profile, section),
      model: () => this.model.current,
      modelFor: caller => this.model.current && meteredModel(this.model.current, access.meter, caller),
      address: () => this.address,
      listener: () => this.listener,
      need: part => this.modules.need(part),
    }
  }

  get profile(): Profile {
    return this.loaded.profile
  }

  async stop(): Promise<void> {
    const { store, timeline, outbox, notices } = this.records
    await this.starter.stop()
    this.model.close()
    await this.modules.stop()
    notices.stop()
    outbox.stop()
    timeline.stop()
    await store.close()
  }
}
