import { fitOf } from '../modules/mesh/forwarding/matcher.ts'
import type { NatsConfig } from '../modules/mesh/config.ts'
import type { Wire } from '../modules/nats/connection.ts'
import type { StandIns } from '../modules/nats/queue-groups.ts'
import type { Address } from '../base/protocol/address.ts'
import type { Cancel } from '../base/clock.ts'
import type { AgentRuntime } from './agent-runtime.ts'
import type { Teardown } from './teardown.ts'

/** Opens the transports that the profile asks for beside HTTP. Their libraries load only then. */
export async function openTransports(
  runtime: AgentRuntime,
  { host }: Address,
  teardown: Teardown,
): Promise<void> {
  const { grpc, nats } = runtime.parts.mesh.config
  const open = (name: string, start: () => Promise<void>): Promise<void> =>
    runtime.starter.start({ name: name.toLowerCase(), loss: `${name} is not working.`, start })
  if (grpc) await open('gRPC', () => openGrpc(runtime, { host, port: grpc.port }, teardown))
  if (nats) await open('NATS', () => openNats(runtime, nats, teardown))
}

async function openGrpc(runtime: AgentRuntime, address: Address, teardown: Teardown): Promise<void> {
  const { agent, parts } = runtime
  const { serveGrpc } = await import('../modules/grpc/gateway.ts')
  const { keepGrpcLinks } = await import('../modules/grpc/links.ts')
  teardown.add(await serveGrpc(address, { ...parts, agent }))
  teardown.add(keepGrpcLinks(parts.mesh))
  runtime.announce()
}

async function openNats(runtime: AgentRuntime, config: NatsConfig, teardown: Teardown): Promise<void> {
  const { Connection } = await import('../modules/nats/connection.ts')
  const connection = new Connection(config, runtime.records)
  teardown.add(() => connection.close())
  teardown.add(await joinNats(runtime, connection, config.prefix))
  connection.open()
}

/** Serves and finds peers on `wire`. Resolves to the way to leave. */
export async function joinNats({ agent, parts }: AgentRuntime, wire: Wire, prefix: string): Promise<Cancel> {
  const { Bus } = await import('../modules/nats/bus.ts')
  const { NatsDiscovery } = await import('../modules/nats/discovery.ts')
  const { serveNats } = await import('../modules/nats/gateway.ts')
  const standIns: StandIns = ({ payload, intent, origin }, manifest) =>
    fitOf(manifest, { text: payload.message, intent, mayUseModel: false }).acts
      ? []
      : parts.neighbours.askable(origin?.via ?? []).filter(peer => peer.online)
  const bus = new Bus(wire, parts.access.credentials, prefix, parts.clock)
  serveNats(bus, { ...parts, agent })
  const discovery = new NatsDiscovery({ ...parts, bus, standIns })
  return () => discovery.close()
}
