import type { AgentHost, Running } from '../../host/module.ts'
import { forwardingPart, meshPart, meshSection, type NatsConfig } from '../mesh/api.ts'
import { Bus } from './bus.ts'
import { ServerConnection, type Wire } from './connection.ts'
import { NatsDiscovery } from './discovery.ts'
import { serveNats } from './gateway.ts'

export async function open(host: AgentHost): Promise<Running> {
  const config = host.config(meshSection).nats as NatsConfig
  const connection = new ServerConnection(config, host.records)
  const { presence, leave } = await joinNats(host, connection, config.prefix)
  return {
    start: () => connection.open(),
    // The manifest is public, so it names only the subject and not the owner's server.
    describe: ({ transports }) => ({
      transports: [...transports, { type: 'nats', url: `nats:${presence}` }],
    }),
    async stop() {
      leave()
      await connection.close()
    },
  }
}

/** Serves and finds peers on `wire`. `presence` is the subject on which agents announce themselves. */
export async function joinNats(
  host: AgentHost,
  wire: Wire,
  prefix: string,
): Promise<{ presence: string; leave: () => void }> {
  const [{ mesh }, { delegate }] = [await host.need(meshPart), await host.need(forwardingPart)]
  const { clock } = host.records
  const bus = new Bus(wire, host.access.credentials, prefix, clock)
  serveNats(bus, mesh.config.group, { ...host, ...host.records })
  const discovery = new NatsDiscovery({
    bus,
    mesh,
    clock,
    standIns: (...asked) => delegate.standInsFor(...asked),
  })
  return { presence: bus.subjects.presence, leave: () => discovery.close() }
}
