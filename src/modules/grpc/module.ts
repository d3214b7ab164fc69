import { configIn } from '../../base/profile/section.ts'
import { agentPart, type Module } from '../../host/module.ts'
import { meshSection } from '../mesh/api.ts'

const transport = agentPart({
  name: 'grpc',
  reachesOutside: true,
  settings: (profile, address) => address && configIn(profile, meshSection).grpc,
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Takes and sends envelopes over gRPC, on a port of its own. */
export const grpc: Module = { agent: [transport] }
