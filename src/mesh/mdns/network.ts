/** The machine's real interfaces and sockets. */
import type { RemoteInfo } from 'node:dgram'
import { isIPv4 } from 'node:net'
import { networkInterfaces } from 'node:os'
import Bonjour from 'bonjour-service'
import type { Interfaces, Link } from './links.ts'
import type { Packet, Sender } from './packet.ts'

export interface Socket {
  /** To the multicast group, unless `to` is given. */
  send(packet: Packet, to?: Sender): Promise<void>
  close(): Promise<void>
}

export interface Network {
  interfaces(): Interfaces
  open(link: Link, receive: (packet: Packet, sender: Sender) => void): Promise<Socket>
}

/**
 * The socket inside bonjour-service. We go below its `publish` and `find`, which answer for every
 * interface at once, keep every name they hear and run on timers of their own.
 */
interface Wire {
  on(event: 'ready', listener: () => void): void
  on(event: 'error' | 'warning', listener: (error: Error) => void): void
  on(event: 'packet', listener: (packet: Packet, sender: RemoteInfo) => void): void
  query(packet: Packet, to: Sender | undefined, done: (error?: Error | null) => void): void
  respond(packet: Packet, to: Sender | undefined, done: (error?: Error | null) => void): void
}

/** The largest packet that RFC 6762 allows. */
const MAX_PACKET_BYTES = 9000

export const systemNetwork: Network = { interfaces: networkInterfaces, open }

async function open(link: Link, receive: (packet: Packet, sender: Sender) => void): Promise<Socket> {
  const bonjour = new Bonjour(socketOptions(link))
  const wire = (bonjour['server'] as { mdns: Wire }).mdns
  const close = (): Promise<void> => new Promise(resolve => bonjour.destroy(() => resolve()))
  try {
    await joined(wire)
  } catch (error) {
    await close()
    throw error
  }
  wire.on('packet', (packet, sender) => {
    if (sender.size <= MAX_PACKET_BYTES) receive(packet, sender)
  })
  const send = (packet: Packet, to?: Sender): Promise<void> =>
    new Promise((resolve, reject) => {
      const method = packet.type === 'query' ? 'query' : 'respond'
      wire[method]({ ...packet }, to, error => (error ? reject(error) : resolve()))
    })
  return { send, close }
}

/**
 * A warning before `ready` means that the interface could not be chosen, and packets would leave by the
 * default route. Later warnings are other people's malformed packets, which these listeners swallow.
 */
function joined(wire: Wire): Promise<void> {
  return new Promise((resolve, reject) => {
    wire.on('ready', resolve)
    wire.on('error', reject)
    wire.on('warning', reject)
  })
}

/** Bound to the group, a socket takes no unicast from the machine's own responder. Only Linux can send from one. */
function socketOptions({ name, via }: Link): object {
  const linux = process.platform === 'linux'
  return isIPv4(via)
    ? { type: 'udp4', ip: '224.0.0.251', interface: via, bind: linux ? '224.0.0.251' : '0.0.0.0' }
    : { type: 'udp6', ip: 'ff02::fb', interface: via, bind: linux ? `ff02::fb%${name}` : '::' }
}
