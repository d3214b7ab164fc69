import type { Envelope } from '../base/protocol/envelope.ts'
import { ALL_RIGHTS, type Rights } from '../base/protocol/rights.ts'
import { Caller, OWNER } from './caller.ts'
import { type AccessConfig, ALL } from './config.ts'
import { LOCAL_PERMISSIONS, permissionsIn, permitting } from './permissions.ts'

export interface Limits {
  readonly requestsPerMinute: number
  readonly tokensPerDay: number
}

const EACH_CALLER: Limits = { requestsPerMinute: 600, tokensPerDay: 20_000 }
const ALL_CALLERS: Limits = { requestsPerMinute: 3000, tokensPerDay: 100_000 }
const SECTIONS = { peer: 'peers', hub: 'hubs', key: 'keys' } as const

/** The profile's access rules. With no grant, a caller reads channels and output states and nothing else. */
export class AccessRules {
  readonly #agentId: string
  #config: AccessConfig

  constructor(agentId: string, config: AccessConfig) {
    this.#agentId = agentId
    this.#config = config
  }

  configure(config: AccessConfig): void {
    this.#config = config
  }

  caller(id: string): Caller {
    return id === OWNER.id ? OWNER : new Caller(id, permissionsIn(this.#rightsOf(id)))
  }

  /**
   * A forwarded request gets only the rights that every party on its way has here, and that it arrived with.
   * So nothing is gained by asking through someone else, or by lying in `origin`.
   */
  onBehalf(caller: Caller, origin: Envelope['origin']): Caller {
    if (!origin) return caller
    const { via = [], rights } = origin
    // The first caller's name means something only on the first agent, so it is used only without `rights`.
    const first =
      rights ?? (origin.caller === OWNER.id ? ALL_RIGHTS : this.#rightsOf(qualified(origin.caller)))
    const isDirect = origin.caller === caller.id && via.length === 0
    const local = permitting(isDirect ? LOCAL_PERMISSIONS : [])
    return [first, ...via.map(id => this.#rightsOf(qualified(id)))].reduce(
      (left, party) => left.limitedTo(new Map([...permissionsIn(party), ...local])),
      caller,
    )
  }

  limitsOf(callerId: string): Limits {
    return limits(this.#grantOf(callerId), EACH_CALLER)
  }

  get totalLimits(): Limits {
    return limits(this.#config.total, ALL_CALLERS)
  }

  replyAddressesOf(callerId: string): readonly string[] {
    return (callerId === OWNER.id ? this.#config.owner : this.#grantOf(callerId)).replyTo ?? []
  }

  #rightsOf(callerId: string): Rights {
    const grant = this.#grantOf(callerId)
    const { capabilities = [ALL], outputs = [], memory = 'none', conversations = false, logs = false } = grant
    return {
      capabilities: capabilities.includes(ALL) ? 'all' : capabilities,
      outputs: outputs.includes(ALL)
        ? 'all'
        : outputs.map(id => (id.includes('/') ? id : `${this.#agentId}/${id}`)),
      memory,
      conversations,
      logs,
    }
  }

  /** A caller's own entry overrides the one for all of its kind, key by key. */
  #grantOf(callerId: string): AccessConfig['keys'][string] {
    const [kind = '', name = ''] = callerId.split(':')
    if (!Object.hasOwn(SECTIONS, kind)) return {}
    const grants = this.#config[SECTIONS[kind as keyof typeof SECTIONS]]
    return { ...grants[ALL], ...(Object.hasOwn(grants, name) && grants[name]) }
  }
}

function qualified(name: string): string {
  return name.includes(':') ? name : `peer:${name}`
}

function limits(given: Partial<Limits>, defaults: Limits): Limits {
  return {
    requestsPerMinute: given.requestsPerMinute ?? defaults.requestsPerMinute,
    tokensPerDay: given.tokensPerDay ?? defaults.tokensPerDay,
  }
}
