import type { Address } from '../../protocol/address.ts'
import type { AgentRuntime } from '../agent-runtime.ts'
import type { Teardown } from '../teardown.ts'

/** Opens the transports that the profile asks for beside HTTP. Their libraries load only then. */
export async function openTransports(
  _runtime: AgentRuntime,
  _address: Address,
  _teardown: Teardown,
): Promise<void> {}
