import { once } from 'node:events'
import type { AddressInfo, Socket } from 'node:net'
import { createServer, type SecureContextOptions, type Server, type TLSSocket } from 'node:tls'
import type { Access } from '../../access/access.ts'
import { type Address, hostAndPort } from '../../base/protocol/address.ts'
import type { Cancel } from '../../base/clock.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'

const HANDSHAKE_TIMEOUT_MS = 10_000

/**
 * The TLS in front of the gRPC server, which by itself shows only certificates that an authority has signed.
 * Any certificate passes the handshake, which proves its private key. Whether it is trusted is asked per call.
 */
export class TlsListener {
  readonly #server: Server
  readonly #sockets = new Set<Socket>()
  /** The open connections, by the name that gRPC gives a call's peer. */
  readonly #secured = new Map<string, TLSSocket>()
  readonly #unsubscribe: Cancel

  constructor({ credentials, connections }: Access, serve: (socket: TLSSocket) => void) {
    const shown = (): SecureContextOptions => ({
      key: credentials.privateKey,
      cert: credentials.certificate,
      minVersion: 'TLSv1.3',
    })
    this.#server = createServer({
      ...shown(),
      requestCert: true,
      rejectUnauthorized: false,
      ALPNProtocols: ['h2'],
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      noDelay: true,
    })
    this.#server
      .on('connection', (socket: Socket) => {
        connections.add(socket)
        this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
      })
      .on('tlsClientError', (_, socket) => socket.destroy())
      .on('secureConnection', socket => {
        const peer = `${socket.remoteAddress}:${socket.remotePort}`
        // Names can clash on a machine with two addresses, and no connection may borrow another's card.
        if (this.#secured.has(peer)) return void socket.destroy()
        this.#secured.set(peer, socket)
        connections.serve(socket)
        serve(socket.on('error', () => socket.destroy()).once('close', () => this.#secured.delete(peer)))
      })
    this.#unsubscribe = credentials.changes.subscribe(() => this.#server.setSecureContext(shown()))
  }

  /** Resolves to the port. */
  async listen(address: Address): Promise<number> {
    try {
      await once(this.#server.listen(address), 'listening')
    } catch (error) {
      // `::` takes IPv4 too, but a kernel can have IPv6 turned off.
      if (address.host === '::' && codeOf(error) === 'EAFNOSUPPORT')
        return this.listen({ ...address, host: '0.0.0.0' })
      throw new HerculesError(
        'CANNOT_LISTEN',
        `Cannot listen for gRPC on ${hostAndPort(address)} (${codeOf(error)}). Choose another mesh.grpc.port.`,
      )
    }
    // A failure to accept one connection, as when file descriptors run out, must not end the agent.
    return (this.#server.on('error', () => {}).address() as AddressInfo).port
  }

  socketOf(peer: string): TLSSocket | undefined {
    return this.#secured.get(peer)
  }

  close(): void {
    this.#unsubscribe()
    this.#server.close()
    for (const socket of this.#sockets) socket.destroy()
  }
}
