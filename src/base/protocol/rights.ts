/** What a forwarded request is still allowed, in the form that travels between agents. */
import * as v from 'valibot'

const names = v.union([
  v.literal('all'),
  v.pipe(v.array(v.pipe(v.string(), v.maxLength(128))), v.maxLength(256)),
])

export const MEMORY_RIGHTS = ['none', 'read', 'write'] as const

export const rightsSchema = v.object({
  capabilities: names,
  /** Each is written `AGENT/OUTPUT`, so that the list means the same on every agent. */
  outputs: names,
  memory: v.picklist(MEMORY_RIGHTS),
  conversations: v.boolean(),
  logs: v.boolean(),
})

export type Rights = v.InferOutput<typeof rightsSchema>

export const ALL_RIGHTS: Rights = {
  capabilities: 'all',
  outputs: 'all',
  memory: 'write',
  conversations: true,
  logs: true,
}

export function readOnly(rights: Rights = ALL_RIGHTS): Rights {
  return { ...rights, outputs: [], memory: rights.memory === 'none' ? 'none' : 'read' }
}
