import type { Address } from '../../base/protocol/address.ts'
import type { Cancel } from '../../base/clock.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { meshPart } from '../mesh/api.ts'
import { serveGrpc } from './gateway.ts'
import { keepGrpcLinks } from './links.ts'

export async function open(host: AgentHost): Promise<Running> {
  const { mesh } = await host.need(meshPart)
  const address = { ...host.address(), ...mesh.config.grpc } as Address
  let serving: { port: number; stop: Cancel } | undefined
  let dropLinks: Cancel | undefined
  return {
    async start() {
      serving = await serveGrpc(address, { ...host, ...host.records })
      dropLinks = keepGrpcLinks(mesh)
      host.announce()
    },
    describe({ transports, endpoint }) {
      if (!serving) return {}
      const url = `grpcs://${new URL(endpoint).hostname}:${serving.port}`
      return { transports: [...transports, { type: 'grpc', url }] }
    },
    stop() {
      dropLinks?.()
      serving?.stop()
    },
  }
}
