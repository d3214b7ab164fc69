import type { AgentHost, Running } from '../../../host/module.ts'
import type { Mesh } from '../mesh.ts'
import { askAgent } from './ask-agent.ts'
import { Messenger } from './messenger.ts'
import { Neighbours } from './neighbours.ts'
import { forwardingRoutes } from './routes.ts'
import { wayBackToPeers } from './way-back.ts'

export interface Forwarding extends Running {
  readonly delegate: Neighbours
}

export function open(host: AgentHost, mesh: Mesh): Forwarding {
  const neighbours = new Neighbours(mesh, new Messenger({ ...host.records, mesh, audit: host.audit }))
  return {
    delegate: neighbours,
    wayBack: wayBackToPeers(mesh),
    routes: forwardingRoutes(host, mesh, neighbours),
    modelTools: context => askAgent(neighbours, context),
    describe: () => ({ group: mesh.config.group }),
  }
}
