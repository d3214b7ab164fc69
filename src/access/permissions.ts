import type { Rights } from '../base/protocol/rights.ts'

/** A profile's `access` section can give these, each by the setting beside it. They travel with a forwarded request. */
const GRANTABLE = {
  /** The target is a capability's name. */
  use_tool: 'capabilities',
  /** The target is `AGENT/OUTPUT`. */
  switch: 'outputs',
  acknowledge: 'logs: yes and outputs: all',
  read_history: 'capabilities: channel_history',
  read_logs: 'logs: yes',
  read_conversations: 'conversations: yes',
  recall: 'memory: read',
  remember: 'memory: write',
} as const

/** No profile can give these, and they never leave the agent or hub where the caller was identified. */
export const LOCAL_PERMISSIONS = [
  /** Decide what waits for approval. */
  'approve',
  /** Switch by hand, which pauses the rules, and end a pause or a lock. */
  'override',
  /** Reload the profile, add and remove rules, drive a simulation, and inspect storage and routing. */
  'configure',
  /** Let keys, peers and chats in, and shut them out. */
  'manage_access',
  'manage_facts',
  /** Install, test and remove skills, and teach the agent new ones by asking. */
  'manage_skills',
  /** Publish and import lessons and skills, and speak for any agent in the garden. */
  'manage_garden',
  /** See private facts, conversations, skills and lessons, and the details of a model's failure. */
  'read_private',
  'see_dashboard',
  /** Call a declared tool without being listed among its callers. */
  'use_declared_tools',
  /** Make requests and use the model without being counted. */
  'skip_limits',
  /** Read without leaving an entry in the audit log. */
  'read_unaudited',
] as const

export type Permission = keyof typeof GRANTABLE | (typeof LOCAL_PERMISSIONS)[number]

type Targets = 'all' | readonly string[]

/** Each permission that is held, with what it may be used on. */
export type Permissions = ReadonlyMap<Permission, Targets>

export const ALL_PERMISSIONS = [...Object.keys(GRANTABLE), ...LOCAL_PERMISSIONS] as Permission[]

/** The permissions of a role, which hold for every target. */
export function permitting(permissions: readonly Permission[]): Permissions {
  return new Map(permissions.map(permission => [permission, 'all']))
}

/** The setting under `access` that gives a permission, if there is one. */
export function grantFor(permission: Permission): string | undefined {
  return (GRANTABLE as Partial<Record<Permission, string>>)[permission]
}

export function covers(targets: Targets, target: string): boolean {
  return targets === 'all' || targets.includes(target)
}

export function permissionsIn({ capabilities, outputs, memory, conversations, logs }: Rights): Permissions {
  const allIf = (granted: boolean): Targets => (granted ? 'all' : [])
  const granted: Record<keyof typeof GRANTABLE, Targets> = {
    use_tool: capabilities,
    switch: outputs,
    acknowledge: allIf(logs && outputs === 'all'),
    read_history: allIf(covers(capabilities, 'channel_history')),
    read_logs: allIf(logs),
    read_conversations: allIf(conversations),
    recall: allIf(memory !== 'none'),
    remember: allIf(memory === 'write'),
  }
  return new Map(Object.entries(granted) as [Permission, Targets][])
}
