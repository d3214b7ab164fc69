import { type AddressInfo, createServer, type Socket } from 'node:net'
import type { Server as TlsServer } from 'node:tls'
import type { FastifyInstance } from 'fastify'
import { callerIdOf, cardOn } from '../access/identity/card.ts'
import type { Credentials } from '../access/identity/credentials.ts'
import type { Access } from '../access/access.ts'
import { type Address, hostAndPort } from '../base/protocol/address.ts'
import { codeOf, HerculesError } from '../base/errors.ts'
import { HttpConnection } from './connection.ts'

const TLS_HANDSHAKE = 0x16
const FIRST_BYTE_TIMEOUT_MS = 10_000

export interface Listener {
  readonly port: number
  /** An address that works from this machine. */
  readonly url: string
  close(): Promise<void>
}

/** Serves plain HTTP and mutual TLS on one port, told apart by the first byte, so an agent needs only `--port`. */
export async function listen(app: FastifyInstance, access: Access, address: Address): Promise<Listener> {
  const { credentials, connections, trust } = access
  await app.ready()
  const sockets = new Set<Socket>()
  const peers = new Set<Socket>()
  let secure: Promise<TlsServer> | undefined
  const unsubscribe = credentials.changes.subscribe(() => {
    secure = undefined
    // Probes keep connections open for ever, so they are closed to make peers see the new certificate.
    for (const socket of peers) socket.destroy()
  })
  const serve = (socket: Socket): void => {
    const card = cardOn(socket)
    if (card) peers.add(socket.on('close', () => peers.delete(socket)))
    if (card && trust.isFamiliar(card)) connections.recognise(socket, callerIdOf(card))
    app.server.emit('connection', new HttpConnection(socket, connections))
  }
  const server = createServer({ noDelay: true }, socket => {
    connections.add(socket)
    sockets.add(socket)
    const drop = (): void => void socket.destroy()
    socket.on('close', () => sockets.delete(socket))
    socket.setTimeout(FIRST_BYTE_TIMEOUT_MS, drop)
    socket.once('data', (first: Buffer) => {
      socket.setTimeout(0, drop).pause().unshift(first)
      if (first[0] === TLS_HANDSHAKE) {
        secure ??= tlsServer(credentials, serve)
        secure.then(tls => tls.emit('connection', socket), drop)
      } else {
        serve(socket)
      }
    })
  })
  try {
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(address, resolve))
  } catch (error) {
    unsubscribe()
    // `::` takes IPv4 too, but a kernel can have IPv6 turned off.
    if (address.host === '::' && codeOf(error) === 'EAFNOSUPPORT')
      return listen(app, access, { ...address, host: '0.0.0.0' })
    const fix =
      codeOf(error) === 'EADDRINUSE'
        ? 'Stop what uses that port, or choose another with --port.'
        : 'Check --host and --port.'
    throw new HerculesError(
      'CANNOT_LISTEN',
      `Cannot listen on ${hostAndPort(address)} (${codeOf(error)}). ${fix}`,
    )
  }
  const { port } = server.address() as AddressInfo
  // On this event Node starts timing out slow requests.
  app.server.emit('listening')
  const host = address.host === '::' || address.host === '0.0.0.0' ? '127.0.0.1' : address.host
  return {
    port,
    url: `http://${hostAndPort({ host, port })}`,
    async close() {
      unsubscribe()
      server.close()
      for (const socket of sockets) socket.destroy()
      await app.close()
    },
  }
}

/** The handshake accepts any certificate and proves only its key. Trust is checked for each request. */
async function tlsServer(
  { privateKey, certificate }: Credentials,
  serve: (socket: Socket) => void,
): Promise<TlsServer> {
  const { createServer: createTlsServer } = await import('node:tls')
  const options = {
    key: privateKey,
    cert: certificate,
    requestCert: true,
    rejectUnauthorized: false,
    handshakeTimeout: FIRST_BYTE_TIMEOUT_MS,
  }
  return createTlsServer({ ...options, minVersion: 'TLSv1.3' }, serve).on('tlsClientError', (_, socket) =>
    socket.destroy(),
  )
}
