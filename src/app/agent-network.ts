import type { FastifyInstance } from 'fastify'
import { listen } from '../gateways/http/listener.ts'
import type { Address } from '../protocol/address.ts'
import type { AgentRuntime } from './agent-runtime.ts'
import { openTransports } from './features/transports.ts'
import type { Teardown } from './teardown.ts'

export { agentServer } from './agent-server.ts'

/** Opens the agent's ways in, and has it look for the others. Resolves to an address that works from this machine. */
export async function goOnline(
  runtime: AgentRuntime,
  server: FastifyInstance,
  address: Address,
  teardown: Teardown,
): Promise<string> {
  const { mesh } = runtime.parts
  const listener = await listen(server, mesh.credentials, address)
  teardown.add(() => Promise.all([listener.close(), mesh.leave()]))
  await mesh.join({ ...address, port: listener.port })
  await openTransports(runtime, address, teardown)
  runtime.announce()
  for (const feature of runtime.features) await feature.start?.()
  return listener.url
}
