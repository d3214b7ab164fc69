import type { Uses } from '../base/services.ts'
import { AccessRules } from './access-rules.ts'
import { ApiKeys } from './api-keys.ts'
import { Authenticator } from './authenticator.ts'
import { Caller } from './caller.ts'
import type { AccessConfig } from './config.ts'
import { Connections } from './connections.ts'
import type { Role } from './identity/card.ts'
import { Credentials } from './identity/credentials.ts'
import { isTrusted, Trust } from './identity/trust.ts'
import { Quotas } from './quotas.ts'
import type { Secrets } from './secrets.ts'

export interface AccessOptions extends Uses<'store' | 'timeline' | 'clock' | 'log'> {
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
  readonly meter: Quotas
  readonly authenticator: Authenticator
  readonly connections = new Connections()

  constructor({ secrets: { identity, meshKey, ownerKey }, ...options }: AccessOptions) {
    this.credentials = new Credentials({ ...options, ...identity, meshKey })
    this.trust = new Trust({ ...options, credentials: this.credentials })
    this.keys = new ApiKeys({ ...options, ownerKey })
    this.rules = new AccessRules(options.id, options.config)
    this.meter = new Quotas({ ...options, access: this.rules })
    this.authenticator = new Authenticator(this, options.clock)
  }

  /** Gives an earlier caller with its present rights, which are none if it has been shut out since. */
  callerNamed(id: string): Caller {
    const [kind, name = ''] = id.split(':')
    const known = this.trust.holderOf(name)
    // A hub behind a proxy shows no certificate, so only a peer must be on record to be trusted.
    const trusted = known ? isTrusted(this.trust.lastStandingOf(known)) : kind !== 'peer'
    const admitted = kind === 'key' ? this.keys.has(name) : trusted
    return admitted ? this.rules.caller(id) : new Caller(id)
  }
}
