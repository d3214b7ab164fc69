import type { Host, Running } from '../../host/module.ts'
import { Mesh } from './mesh.ts'
import { peerRoutes } from './routes.ts'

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
