import type { Records } from '../control/records.ts'
import { AccessRules } from './access-rules.ts'
import { ApiKeys } from './api-keys.ts'
import { Authenticator } from './authenticator.ts'
import { Caller } from './caller.ts'
import type { AccessConfig } from './config.ts'
import { Connections } from './connections.ts'
import type { Role } from './identity/card.ts'
import { Credentials } from './identity/credentials.ts'
import { isTrusted, Trust } from './identity/trust.ts'
import { Meter } from './meter.ts'
import type { Secrets } from './secrets.ts'

export interface AccessOptions extends Pick<Records, 'store' | 'timeline' | 'clock' | 'log'> {
  readonly id: string
  readonly role: Role
  readonly secrets: Secrets
  readonly config: AccessConfig
}

/** Who this agent or hub is, whom it lets in, and what each caller may do. */
export class Access {
  readonly credentials: Credentials
  readonly trust: Trust
  readonly keys: ApiKeys
  readonly rules: AccessRules
  readonly meter: Meter
  readonly authenticator: Authenticator
  readonly connections = new Connections()

  constructor({ secrets: { identity, meshKey, ownerKey }, ...options }: AccessOptions) {
    const credentials = new Credentials({ ...options, ...identity, meshKey })
    const trust = new Trust({ ...options, credentials })
    const keys = new ApiKeys({ ...options, ownerKey })
    const rules = new AccessRules(options.id, options.config)
    const meter = new Meter({ ...options, access: rules })
    this.credentials = credentials
    this.trust = trust
    this.keys = keys
    this.rules = rules
    this.meter = meter
    this.authenticator = new Authenticator({ ...options, trust, access: rules, keys, meter })
  }

  /** A caller that was let in earlier, with its rights of this moment: none, if it has been shut out since. */
  callerNamed(id: string): Caller {
    const [kind, name = ''] = id.split(':')
    const known = this.trust.holderOf(name)
    // A hub behind a proxy shows no card, so it is not on record.
    const trusted = known ? isTrusted(this.trust.lastStandingOf(known)) : kind !== 'peer'
    const admitted = kind === 'key' ? this.keys.list().some(key => key.name === name) : trusted
    return admitted ? this.rules.caller(id) : new Caller(id)
  }
}
