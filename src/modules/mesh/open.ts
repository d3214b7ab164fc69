import * as v from 'valibot'
import type { Host, Running } from '../../host/module.ts'
import { type Route, route } from '../../server/route.ts'
import { Mesh } from './mesh.ts'
import { peersSchema, peersView } from './peers/view.ts'

export function open(host: Host): Running & { readonly mesh: Mesh } {
  const mesh = new Mesh(host)
  return {
    mesh,
    routes: peerRoutes(mesh),
    pinged: (card, address) => mesh.greet(card, address),
    configure: () => mesh.addStaticPeers(),
    stop: () => mesh.leave(),
  }
}

function peerRoutes(mesh: Mesh): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/peers',
      summary: 'Every agent and hub that has been found, and addresses that do not answer',
      access: 'caller',
      response: peersSchema,
      handle: () => peersView(mesh),
    }),
    route({
      method: 'POST',
      path: '/api/peers/:id/approve',
      summary: 'Trust the peer that has this id and fingerprint',
      access: 'manage_access',
      body: v.object({
        fingerprint: v.pipe(
          v.string(),
          v.toLowerCase(),
          v.regex(/^[\da-f]{16,64}$/, 'Give at least its first 16 digits'),
        ),
      }),
      handle: async ({ param, body }) => ({ approved: await mesh.approve(param('id'), body.fingerprint) }),
    }),
    route({
      method: 'POST',
      path: '/api/peers/:id/revoke',
      summary: 'Stop trusting a peer',
      access: 'manage_access',
      handle: async ({ param }) => {
        const known = await mesh.access.trust.revoke(param('id'))
        return { revoked: known.id, holdsMeshKey: mesh.access.credentials.sharesMeshKeyWith(known) }
      },
    }),
    route({
      method: 'DELETE',
      path: '/api/peers/:id',
      summary: 'Forget a peer, which frees its id',
      access: 'manage_access',
      handle: async ({ param }) => {
        await mesh.access.trust.forget(param('id'))
        return { forgotten: param('id') }
      },
    }),
  ]
}
