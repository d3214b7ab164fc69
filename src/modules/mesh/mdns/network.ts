/** The machine's real interfaces and sockets. */
import { createSocket, type RemoteInfo } from 'node:dgram'
import { once } from 'node:events'
import { isIPv4 } from 'node:net'
import { networkInterfaces } from 'node:os'
import type { Interfaces, Link } from './links.ts'

export const MDNS_PORT = 5353

/** A member of one link's multicast group. */
export interface Socket {
  send(bytes: Buffer): Promise<void>
  close(): Promise<void>
}

export interface Network {
  interfaces(): Interfaces
  open(link: Link, receive: (bytes: Buffer, sender: RemoteInfo) => void): Promise<Socket>
}

export const systemNetwork: Network = {
  interfaces: networkInterfaces,
  async open({ name, via }, receive) {
    const [type, group] = isIPv4(via)
      ? (['udp4', '224.0.0.251'] as const)
      : (['udp6', `ff02::fb%${name}`] as const)
    const socket = createSocket({ type, reuseAddr: true }, receive)
    const close = (): Promise<void> => new Promise(resolve => socket.close(resolve))
    // A failure to receive loses one packet, which mDNS allows for.
    socket.on('error', () => {})
    try {
      // Binding to the group leaves unicast packets to Avahi, but only Linux can send from such a socket.
      await once(socket.bind(MDNS_PORT, process.platform === 'linux' ? group : undefined), 'listening')
      socket.addMembership(group, via)
      socket.setMulticastInterface(via)
      socket.setMulticastTTL(255)
    } catch (error) {
      await close()
      throw error
    }
    const send = (bytes: Buffer): Promise<void> =>
      new Promise((resolve, reject) => {
        socket.send(bytes, MDNS_PORT, group, error => (error ? reject(error) : resolve()))
      })
    return { send, close }
  },
}
