import type { FastifyInstance } from 'fastify'
import type { Address } from '../base/protocol/address.ts'
import type { AgentRuntime } from './agent-runtime.ts'
import { openTransports } from './transports.ts'
import { goOnline, type Online } from './online.ts'
import type { Teardown } from './teardown.ts'

export { agentServer } from './servers.ts'

/** Opens the agent's ways in, and has it look for the others. */
export function connectAgent(
  runtime: AgentRuntime,
  createServer: () => Promise<FastifyInstance>,
  address: Address,
  teardown: Teardown,
): Promise<Online> {
  const joined = async (): Promise<void> => {
    await openTransports(runtime, address, teardown)
    runtime.announce()
  }
  return goOnline({ runtime, createServer, joined }, address, teardown)
}
