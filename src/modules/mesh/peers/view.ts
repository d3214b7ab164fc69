import * as v from 'valibot'
import type { Mesh } from '../mesh.ts'

const peerSchema = v.object({
  agentId: v.string(),
  trusted: v.boolean(),
  online: v.boolean(),
  role: v.picklist(['agent', 'hub']),
  displayName: v.optional(v.string()),
  fingerprint: v.string(),
  standing: v.picklist(['member', 'approved', 'stranger', 'revoked', 'impostor', 'twin']),
  cloned: v.boolean(),
  links: v.array(v.object({ url: v.string(), online: v.boolean(), sources: v.array(v.string()) })),
  results: v.array(
    v.object({ intent: v.string(), successes: v.number(), failures: v.number(), wins: v.number() }),
  ),
})

export const peersSchema = v.object({
  self: v.object({ agentId: v.string(), fingerprint: v.string(), hasMeshKey: v.boolean() }),
  peers: v.array(peerSchema),
  /** Configured addresses at which nobody has answered yet. */
  silent: v.array(v.object({ url: v.string(), problem: v.optional(v.string()) })),
})

export type PeersView = v.InferOutput<typeof peersSchema>

export function peersView({ access: { credentials }, table, record, contacts }: Mesh): PeersView {
  const peers = table
    .list()
    .map(({ id, trusted, online, role, manifest, fingerprint, standing, cloned, links }) => ({
      agentId: id,
      trusted,
      online,
      role,
      displayName: manifest?.displayName,
      fingerprint,
      standing,
      cloned,
      links: links.map(link => ({ url: link.url, online: link.online, sources: [...link.sources] })),
      results: (trusted ? record.resultsOf(id) : []).map(({ peer: _peer, ...results }) => results),
    }))
  const silent = contacts?.list().filter(({ card, sources }) => !card && sources.has('static')) ?? []
  return {
    self: {
      agentId: credentials.id,
      fingerprint: credentials.fingerprint,
      hasMeshKey: credentials.hasMeshKey,
    },
    peers,
    silent: silent.map(({ url, problem }) => ({ url, problem })),
  }
}
