import { stringify } from 'yaml'
import { eventually, GREENHOUSE, type MeshNode, startAgent } from '../../support/mesh.ts'

export const ALL_MODES = ['search-only', 'ask-base', 'ask-agent', 'consilium']

/** By default it is for the hub's members, and may be imported. */
export function lesson(id: string, text: string, fields = {}) {
  return `---\n${stringify({ id, visibility: 'hub', safe_to_import: true, ...fields })}---\n${text}\n`
}

/** A method's result, or `{ error }`. `node` is a mesh node or a rig. */
export async function base(node, method: string, params = {}, key?) {
  return (await node.api('POST', `/api/base/${method}`, params, key)).body
}

/** On a hub, as its owner or `key`; on an agent, through its link and as that agent. */
export async function viaHub(node: MeshNode, method: string, params = {}, key?: string) {
  return (await node.api('POST', `/api/hub/${method}`, params, key)).body
}

/** An agent that has linked to the hub and had its first digest. */
export async function join(t, hub: MeshNode, id: string, sections = {}, profile = GREENHOUSE) {
  const agent = await startAgent(t, id, profile, { hub, with: sections })
  await eventually(`${id} to join`, () => agent.runtime.records.store.get('SELECT 1 FROM garden_digests'))
  return agent
}

/** Resolves once the hub holds this very text. */
export async function share(agent: MeshNode, id: string, text: string, fields = {}) {
  const published = await base(agent, 'publish_lesson', { lesson: lesson(id, text, fields) })
  if (!published.shared) throw new Error(`Not shared: ${JSON.stringify(published)}`)
  const held = () => viaHub(agent, 'get_shared', { skill_id: published.skill_id })
  await eventually(`the hub to hold ${id}`, async () => (await held()).text === text)
}

export const linksOf = listed => listed.map(({ skill_id }) => skill_id)

export async function inbox(node) {
  return (await node.get('/api/approvals')).approvals
}
