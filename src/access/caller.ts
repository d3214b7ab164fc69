import type { Rights } from '../base/protocol/rights.ts'
import { ALL_PERMISSIONS, covers, type Permission, type Permissions, permitting } from './permissions.ts'

/** Who is asking, and what they may do. */
export class Caller {
  /** What the credential says: `owner`, `peer:ID`, `hub:ID` or `key:NAME`. */
  readonly id: string
  readonly permissions: Permissions

  constructor(id: string, permissions: Permissions = new Map()) {
    this.id = id
    this.permissions = permissions
  }

  /** With no target, it says whether the caller may do this to anything at all. */
  can(permission: Permission, target?: string): boolean {
    const targets = this.permissions.get(permission) ?? []
    return target === undefined ? targets === 'all' || targets.length > 0 : covers(targets, target)
  }

  /** The same caller, with only those of its permissions that `limit` has too. */
  limitedTo(limit: Permissions): Caller {
    const common = [...this.permissions].map(([permission, own]) => {
      const allowed = limit.get(permission) ?? []
      return [permission, own === 'all' ? allowed : own.filter(target => covers(allowed, target))] as const
    })
    return new Caller(this.id, new Map(common))
  }

  without(...removed: readonly Permission[]): Caller {
    return new Caller(this.id, new Map([...this.permissions].filter(([it]) => !removed.includes(it))))
  }

  /** What is sent along when this caller's request is forwarded. */
  toRights(): Rights {
    const targetsOf = (permission: Permission): Rights['outputs'] => {
      const targets = this.permissions.get(permission) ?? []
      return targets === 'all' ? targets : [...targets]
    }
    return {
      capabilities: targetsOf('use_tool'),
      outputs: targetsOf('switch'),
      memory: this.can('remember') ? 'write' : this.can('recall') ? 'read' : 'none',
      conversations: this.can('read_conversations'),
      logs: this.can('read_logs'),
    }
  }
}

export const OWNER = new Caller('owner', permitting(ALL_PERMISSIONS))
