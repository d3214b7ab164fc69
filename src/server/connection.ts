import type { X509Certificate } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { Duplex } from 'node:stream'
import type { TLSSocket } from 'node:tls'
import type { Connections } from '../access/connections.ts'

/** The most requests that may await answers on one connection. Browsers send only one at a time. */
const MAX_UNANSWERED = { stranger: 2, caller: 32 }
const STRANGERS_SLICE_BYTES = 512
/** The dashboard's files fit in this. Past it the connection ends, so unread replies cannot pile up. */
const MAX_SENT_TO_STRANGER = 256 * 1024

type Done = (error?: Error | null) => void

/**
 * A socket as the HTTP server sees it. Node's parser turns all that it is given into requests before anything can
 * stop it, thousands from one read. So a stranger's bytes reach it in slices, and it is stopped between two.
 */
export class HttpConnection extends Duplex {
  readonly #socket: Socket
  readonly #connections: Connections
  #stranger: boolean
  #unanswered = 0

  constructor(socket: Socket, connections: Connections) {
    super({ decodeStrings: false })
    this.#socket = socket
    this.#connections = connections
    connections.serve(socket)
    this.#stranger = connections.isStranger(socket)
    socket
      .on('data', (chunk: Buffer) => this.#receive(chunk))
      .on('end', () => this.push(null))
      .on('timeout', () => this.emit('timeout'))
      .on('error', () => this.destroy())
      .on('close', () => this.destroy())
  }

  /** Returns the request's connection, or undefined for a request that was injected, as in tests. */
  static of({ socket }: Pick<IncomingMessage, 'socket'>): HttpConnection | undefined {
    return socket instanceof HttpConnection ? socket : undefined
  }

  get idle(): boolean {
    return this.#unanswered === 0
  }

  /** Counts a request until it is answered, and ends a connection that has too many. */
  begin(response: ServerResponse): void {
    response.once('finish', () => this.#unanswered--)
    if (++this.#unanswered > MAX_UNANSWERED[this.#stranger ? 'stranger' : 'caller']) this.pause().destroy()
    if (this.#stranger && this.#socket.bytesWritten > MAX_SENT_TO_STRANGER)
      response.setHeader('connection', 'close')
  }

  recognise(callerId: string): void {
    if (this.#stranger) this.#connections.recognise(this.#socket, callerId)
    this.#stranger = false
  }

  get remoteAddress(): string | undefined {
    return this.#socket.remoteAddress
  }

  get localAddress(): string | undefined {
    return this.#socket.localAddress
  }

  get localPort(): number | undefined {
    return this.#socket.localPort
  }

  get encrypted(): boolean {
    return 'encrypted' in this.#socket
  }

  getPeerX509Certificate(): X509Certificate | undefined {
    return this.encrypted ? (this.#socket as TLSSocket).getPeerX509Certificate() : undefined
  }

  setTimeout(ms: number): this {
    this.#socket.setTimeout(ms)
    return this
  }

  override _read(): void {
    this.#socket.resume()
  }

  override _writev(chunks: { chunk: string | Buffer; encoding: BufferEncoding }[], done: Done): void {
    this.#socket.cork()
    for (const [index, { chunk, encoding }] of chunks.entries())
      this.#socket.write(chunk, encoding, index === chunks.length - 1 ? done : undefined)
    this.#socket.uncork()
  }

  override _final(done: Done): void {
    this.#socket.destroySoon()
    done()
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#socket.destroy()
    done(error)
  }

  #receive(chunk: Buffer): void {
    const size = this.#stranger ? STRANGERS_SLICE_BYTES : chunk.length
    for (let at = 0; at < chunk.length && !this.destroyed; at += size)
      if (!this.push(chunk.subarray(at, at + size))) this.#socket.pause()
  }
}
