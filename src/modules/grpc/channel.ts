import { once } from 'node:events'
import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from 'node:http2'
import type { Socket } from 'node:net'
import { unescape } from 'node:querystring'
import { addAbortSignal } from 'node:stream'
import { type Address, hostAndPort } from '../../base/protocol/address.ts'
import { MAX_BODY_BYTES, MAX_REPLY_BYTES } from '../../base/protocol/limits.ts'
import { messageOf } from '../../base/errors.ts'
import { type Card, cardOn } from '../../access/identity/card.ts'
import type { Credentials } from '../../access/identity/credentials.ts'
import { noReply, notDelivered, turnedAway } from '../../base/protocol/delivery.ts'
import { connectSecurely, discardUnsent } from '../../access/secure-channel.ts'
import { ASK_PATH, CODE_TRAILER } from './codec.ts'

/** The timeout is short, because HTTPS can be tried instead. */
const HANDSHAKE_TIMEOUT_MS = 5000
/** A message follows one byte that says whether it is compressed, and four that hold its length. */
const PREFIX_BYTES = 5
const ASK_HEADERS = {
  ':method': 'POST',
  ':path': ASK_PATH,
  'content-type': 'application/grpc',
  te: 'trailers',
}
const STATUS = { ok: '0', resourceExhausted: '8' }

/**
 * Calls to one pinned identity, sharing one connection. The client of grpc-js never shows its socket, so it cannot
 * discard a command that was given up, and the kernel would deliver that minutes later. So calls use `node:http2`.
 * They follow https://github.com/grpc/grpc/blob/master/doc/PROTOCOL-HTTP2.md
 */
export class GrpcChannel {
  readonly #closing = new AbortController()
  readonly #dialling = new Set<Socket>()
  readonly #ready: Promise<unknown>
  #socket: Socket | undefined
  #session: ClientHttp2Session | undefined

  /** `accept` checks the other end's card before anything is sent. */
  constructor(address: Address, shown: Credentials, accept: (card: Card) => boolean) {
    this.#ready = this.#connect(address, shown, accept).catch(() => this.close())
  }

  /** A channel never connects twice, so a closed one must be replaced. */
  get closed(): boolean {
    return this.#closing.signal.aborted || this.#session?.closed === true
  }

  /** Fails as a link's `send` does. Nothing is queued: the call is made only on a connection that is ready. */
  async ask(request: Buffer, signal: AbortSignal, allowed: () => boolean): Promise<Buffer> {
    const giveUp = (): void => this.close()
    signal.addEventListener('abort', giveUp)
    if (!signal.aborted) await this.#ready
    signal.removeEventListener('abort', giveUp)
    if (signal.aborted || !allowed()) throw notDelivered('It was too late to send it.')
    const session = this.#session
    if (!session || session.destroyed || this.closed)
      throw notDelivered('It cannot be reached over gRPC, or someone else answers at its address.')
    return this.#call(session, request, signal)
  }

  close(): void {
    this.#closing.abort()
    for (const socket of this.#dialling) socket.destroy(new Error('The channel was closed.'))
    if (this.#socket) discardUnsent(this.#socket)
  }

  async #connect(address: Address, shown: Credentials, accept: (card: Card) => boolean): Promise<void> {
    const options = { dialling: this.#dialling, protocols: ['h2'], handshakeMs: HANDSHAKE_TIMEOUT_MS }
    const socket = (this.#socket = await connectSecurely(address, shown, options))
    const card = cardOn(socket)
    if (this.closed || !card || !accept(card)) throw new Error('Someone else answers at its address.')
    const session = (this.#session = connect(`https://${hostAndPort(address)}`, {
      createConnection: () => socket,
      settings: { enablePush: false },
    }))
    session.on('error', () => this.close()).on('close', () => this.close())
    await once(session, 'remoteSettings', { signal: this.#closing.signal })
  }

  async #call(session: ClientHttp2Session, request: Buffer, signal: AbortSignal): Promise<Buffer> {
    const call = session.request(ASK_HEADERS)
    const fields: IncomingHttpHeaders = {}
    const chunks: Buffer[] = []
    let size = 0
    const abandon = (): void => {
      // The peer sends headers on receipt, so without them the connection is dead. A slow call keeps it.
      if (!(':status' in fields)) this.close()
    }
    const note = (more: IncomingHttpHeaders): unknown => Object.assign(fields, more)
    call.on('response', note).on('trailers', note)
    signal.addEventListener('abort', abandon)
    try {
      for await (const chunk of addAbortSignal(signal, call.end(framed(request))) as AsyncIterable<Buffer>) {
        size += chunk.length
        if (size > PREFIX_BYTES + MAX_REPLY_BYTES)
          throw new Error(`The reply is over ${MAX_REPLY_BYTES} bytes.`)
        chunks.push(chunk)
      }
    } catch (error) {
      if (signal.aborted) throw noReply('It did not answer in time.')
      // A peer that has refused a call may then end it before the whole request is sent.
      if (!('grpc-status' in fields)) throw noReply(messageOf(error))
    } finally {
      signal.removeEventListener('abort', abandon)
    }
    return replyOf(request, fields, Buffer.concat(chunks))
  }
}

function framed(message: Buffer): Buffer {
  const prefix = Buffer.alloc(PREFIX_BYTES)
  prefix.writeUInt32BE(message.length, 1)
  return Buffer.concat([prefix, message])
}

/** The message in `body`, or the failure that `fields`, the headers and trailers, describe. */
function replyOf(request: Buffer, fields: IncomingHttpHeaders, body: Buffer): Buffer {
  const {
    'grpc-status': status,
    'grpc-message': said = 'It sent no whole reply.',
    [CODE_TRAILER]: code,
  } = fields
  const message = body.subarray(PREFIX_BYTES)
  if (status === STATUS.ok && body.equals(framed(message))) return message
  const details = unescape(String(said))
  if (code !== undefined) throw turnedAway(String(code), details)
  // The peer's gRPC library refuses these before the agent sees them.
  const tooLarge = status === STATUS.resourceExhausted && request.length > MAX_BODY_BYTES
  throw tooLarge ? turnedAway('TOO_LARGE', details) : noReply(details.slice(0, 500))
}
