import { once } from 'node:events'
import { connect as connectTcp, isIP, type Socket } from 'node:net'
import { connect as connectTls } from 'node:tls'
import * as v from 'valibot'
import type { Address } from '../../base/protocol/address.ts'
import { DIAL_OPTIONS, limitBacklog } from '../../base/outgoing.ts'

/** Twice a server's default `max_payload`. */
const MAX_BACKLOG_BYTES = 2 * 1024 * 1024
const MAX_GREETING_BYTES = 64 * 1024
const GOODBYE_MS = 1000
const NOT_NATS = 'It does not answer as a NATS server.'

const greetingSchema = v.pipe(
  v.string(),
  v.regex(/^INFO /i),
  v.transform(line => line.slice('INFO '.length)),
  v.parseJson(),
  v.object({ tls_required: v.optional(v.boolean()), tls_available: v.optional(v.boolean()) }),
)

/**
 * A TCP connection in the shape of a WebSocket, the only kind that the NATS client accepts from its user.
 * The client's own socket takes messages of any size, and waits minutes for a dead server to read.
 */
export class ServerSocket {
  onmessage: ((event: { data: Buffer }) => void) | null = null
  onclose: ((event: { wasClean: boolean; reason: string }) => void) | null = null
  /** The client waits for this to reach zero before it leaves. */
  readonly bufferedAmount = 0
  readonly encrypted: boolean
  /** Call it whenever the client has read a whole message. */
  readonly messageRead: () => void
  readonly #socket: Socket
  readonly #greeting: Buffer
  #failure: Error | undefined

  private constructor(socket: Socket, greeting: Buffer) {
    this.#socket = socket.pause()
    this.#greeting = greeting
    this.encrypted = 'encrypted' in socket
    this.messageRead = limitBacklog(socket, MAX_BACKLOG_BYTES)
    socket.on('error', error => (this.#failure = error)).on('close', () => this.#closed())
  }

  /** TLS follows the greeting, and is used whenever the server offers it. */
  static async open(address: Address, needsTls: boolean, signal: AbortSignal): Promise<ServerSocket> {
    const tcp = connectTcp({ ...address, ...DIAL_OPTIONS, noDelay: true })
    try {
      const greeting = await greetingOn(tcp, signal)
      const info = v.safeParse(greetingSchema, greeting.toString().split('\r\n')[0])
      if (!info.success) throw new Error(NOT_NATS)
      const offersTls = info.output.tls_required || info.output.tls_available
      if (needsTls && !offersTls) throw new Error('It does not offer TLS, which tls:// asks for.')
      if (!offersTls) return new ServerSocket(tcp, greeting)
      const { host } = address
      const secure = connectTls({ socket: tcp, host, servername: isIP(host) ? undefined : host })
      await once(
        secure.on('error', () => tcp.destroy()),
        'secureConnect',
        { signal },
      )
      return new ServerSocket(secure, greeting)
    } catch (error) {
      tcp.destroy()
      throw signal.aborted ? new Error(NOT_NATS) : error
    }
  }

  /** Call it once the client has set its handlers. */
  start(): void {
    this.onmessage?.({ data: this.#greeting })
    if (this.#socket.closed) this.#closed()
    this.#socket.on('data', (data: Buffer) => this.onmessage?.({ data })).resume()
  }

  send(data: ArrayBuffer): void {
    if (this.#socket.writableLength > MAX_BACKLOG_BYTES)
      this.#socket.destroy(new Error('It does not read what it is sent.'))
    else if (this.#socket.writable) this.#socket.write(new Uint8Array(data))
  }

  /** Returns at once, and leaves a moment for a goodbye to be sent. */
  close(): void {
    this.#socket.destroySoon()
    setTimeout(() => this.#socket.destroy(), GOODBYE_MS).unref()
    this.#closed()
  }

  #closed(): void {
    const { onclose } = this
    this.onclose = null
    onclose?.({ wasClean: !this.#failure, reason: this.#failure?.message ?? '' })
  }
}

function greetingOn(tcp: Socket, signal: AbortSignal): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0)
    const refuse = (): void => reject(new Error(NOT_NATS))
    const take = (chunk: Buffer): void => {
      received = Buffer.concat([received, chunk])
      if (received.length > MAX_GREETING_BYTES) return refuse()
      if (!received.includes('\r\n')) return
      tcp.pause().off('data', take)
      resolve(received)
    }
    tcp.on('data', take).on('error', reject).on('end', refuse)
    signal.addEventListener('abort', refuse)
  })
}
