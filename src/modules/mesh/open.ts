import type { Host, Running } from '../../host/module.ts'
import { meshSection } from './config.ts'
import { Mesh } from './mesh.ts'
import { peerRoutes } from './routes.ts'

export function open({ records, access, approvals, config }: Host): Running & { readonly mesh: Mesh } {
  const mesh = new Mesh({ ...records, access, approvals, config: config(meshSection) })
  return {
    mesh,
    routes: peerRoutes(mesh),
    pinged: (card, address) => mesh.greet(card, address),
    configure: () => mesh.configure(config(meshSection)),
    stop: () => mesh.leave(),
  }
}
