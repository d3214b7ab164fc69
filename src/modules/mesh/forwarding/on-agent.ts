import type { AgentHost, Running } from '../../../host/module.ts'
import type { Mesh } from '../mesh.ts'
import { askAgent } from './ask-agent.ts'
import { PeerClient } from './peer-client.ts'
import { Forwarder } from './forwarder.ts'
import { forwardingRoutes } from './routes.ts'
import { replyChannelToPeers } from './way-back.ts'

export interface Forwarding extends Running {
  readonly delegate: Forwarder
}

export function open(host: AgentHost, mesh: Mesh): Forwarding {
  const forwarder = new Forwarder(mesh, new PeerClient({ ...host.records, mesh, audit: host.audit }))
  return {
    delegate: forwarder,
    replyChannel: replyChannelToPeers(mesh),
    routes: forwardingRoutes(host, mesh, forwarder),
    modelTools: context => askAgent(forwarder, context),
    describe: () => ({ group: mesh.config.group }),
  }
}
