import { once } from 'node:events'
import type { Server as HttpServer } from 'node:http'
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net'
import { resolve } from 'node:path'
import { createServer as createTlsServer, type Server as TlsServer } from 'node:tls'
import { isDeepStrictEqual } from 'node:util'
import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Connections } from '../../access/connections.ts'
import { type Address, hostAndPort } from '../../base/protocol/address.ts'
import { codeOf, HerculesError, textOf } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import { HttpConnection } from '../../server/connection.ts'
import { checkPair, type Pair, readPair } from './certificate.ts'
import { HTTPS_TROUBLE, type TlsConfig } from './config.ts'
import { texts } from './texts.ts'
import { joined } from '../../base/texts.ts'
import type { Text } from '../../base/messages.ts'

const PORT_OFFSET = 100
const HANDSHAKE_TIMEOUT_MS = 10_000

export interface HttpsOptions {
  readonly config: TlsConfig
  /** The folder against which relative paths are resolved. */
  readonly folder: string
  /** The server that is handed each connection after its TLS handshake. */
  readonly http: HttpServer
  readonly connections: Connections
  /** Where plain HTTP listens. */
  readonly address: Address
  readonly notices: Pick<Alerts, 'raise' | 'reword' | 'resolve'>
  readonly log: Log
}

/**
 * Serves the same routes with the owner's certificate, on its own port, since the main one asks every TLS
 * client for a certificate. A bad certificate raises an alert, and never keeps the agent from its work.
 */
export class Https {
  readonly #options: HttpsOptions
  readonly #server: Server
  readonly #sockets = new Set<Socket>()
  #current: { pair: Pair; tls: TlsServer } | undefined
  #refreshing: Promise<void> | undefined

  constructor(options: HttpsOptions) {
    this.#options = options
    this.#server = createServer({ noDelay: true, pauseOnConnect: true }, socket => void this.#accept(socket))
  }

  async open(): Promise<void> {
    const { config, address, log } = this.#options
    const wanted = { host: address.host, port: config.port ?? address.port + PORT_OFFSET }
    try {
      await once(this.#server.listen(wanted), 'listening')
    } catch (error) {
      throw new HerculesError(
        'CANNOT_LISTEN',
        texts.cannotListen({ address: hostAndPort(wanted), code: String(codeOf(error)) }),
      )
    }
    // A failure to accept one connection, as when file descriptors run out, must not end the agent.
    const { port } = this.#server.on('error', () => {}).address() as AddressInfo
    await this.#refresh()
    log.info('Listening for HTTPS', { port })
  }

  close(): void {
    this.#server.close()
    for (const socket of this.#sockets) socket.destroy()
  }

  /** The files are read for each new connection, so a renewal needs no signal and no timer. */
  async #accept(socket: Socket): Promise<void> {
    this.#options.connections.add(socket)
    this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)))
    await (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)))
    if (this.#current && !socket.destroyed) this.#current.tls.emit('connection', socket)
    else socket.destroy()
  }

  async #refresh(): Promise<void> {
    const { config, folder, http, connections, notices } = this.#options
    const files = { cert: resolve(folder, config.cert), key: resolve(folder, config.key) }
    try {
      const pair = await readPair(files)
      if (!isDeepStrictEqual(pair, this.#current?.pair)) {
        checkPair(pair, files)
        const tls = createTlsServer({ ...pair, handshakeTimeout: HANDSHAKE_TIMEOUT_MS })
          .on('secureConnection', socket => http.emit('connection', new HttpConnection(socket, connections)))
          .on('tlsClientError', (_, socket) => socket.destroy())
        this.#current = { pair, tls }
      }
      notices.resolve(HTTPS_TROUBLE)
    } catch (error) {
      this.#complain(textOf(error))
    }
  }

  #complain(cause: Text): void {
    const { notices } = this.#options
    const result = this.#current ? texts.oldCertificate : texts.noHttps
    const notice = { key: HTTPS_TROUBLE, severity: 'warning', message: joined([result, cause]) } as const
    notices.reword(notice)
    notices.raise(notice)
  }
}
