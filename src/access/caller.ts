import * as v from 'valibot'

const names = v.union([
  v.literal('all'),
  v.pipe(v.array(v.pipe(v.string(), v.maxLength(128))), v.maxLength(256)),
])

export const MEMORY_RIGHTS = ['none', 'read', 'write'] as const

/** What a caller may do beyond reading channels and output states. */
export const rightsSchema = v.object({
  capabilities: names,
  /** Those it may switch, each as `AGENT/OUTPUT`, so that the list means the same on every agent. */
  outputs: names,
  memory: v.picklist(MEMORY_RIGHTS),
  conversations: v.boolean(),
  logs: v.boolean(),
})

export type Rights = v.InferOutput<typeof rightsSchema>

/** Who a credential says is asking: `owner`, `peer:ID`, `hub:ID` or `key:NAME`. */
export interface Caller {
  readonly id: string
  readonly owner: boolean
  readonly rights: Rights
}

export const ALL_RIGHTS: Rights = {
  capabilities: 'all',
  outputs: 'all',
  memory: 'write',
  conversations: true,
  logs: true,
}
export const READ_ONLY: Rights = { ...ALL_RIGHTS, outputs: [], memory: 'read' }
export const NO_RIGHTS: Rights = {
  capabilities: [],
  outputs: [],
  memory: 'none',
  conversations: false,
  logs: false,
}
export const OWNER: Caller = { id: 'owner', owner: true, rights: ALL_RIGHTS }

export function includes(granted: Rights['outputs'], name: string): boolean {
  return granted === 'all' || granted.includes(name)
}

/** What both allow. */
export function narrowed(a: Rights, b: Rights): Rights {
  const common = (x: Rights['outputs'], y: Rights['outputs']): Rights['outputs'] =>
    x === 'all' ? y : x.filter(name => includes(y, name))
  return {
    capabilities: common(a.capabilities, b.capabilities),
    outputs: common(a.outputs, b.outputs),
    memory: MEMORY_RIGHTS.indexOf(a.memory) < MEMORY_RIGHTS.indexOf(b.memory) ? a.memory : b.memory,
    conversations: a.conversations && b.conversations,
    logs: a.logs && b.logs,
  }
}
