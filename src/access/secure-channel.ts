import { Agent } from 'node:http'
import { connect as connectTcp, type Socket } from 'node:net'
import { connect as connectTls, createSecureContext, type SecureContext, type TLSSocket } from 'node:tls'
import { type Address, hostAndPort } from '../base/protocol/address.ts'
import { MAX_REPLY_BYTES } from '../base/protocol/limits.ts'
import { parseJson } from '../base/protocol/validate.ts'
import { HerculesError, messageOf } from '../base/errors.ts'
import { httpRequest } from '../base/http-client.ts'
import { DIAL_OPTIONS, REACH_WITHIN_MS } from '../base/outgoing.ts'
import { resetConnection } from '../base/reset-connection.ts'
import { type Card, cardOn } from './identity/card.ts'
import type { Credentials } from './identity/credentials.ts'
import { noReply, notDelivered, turnedAway } from '../base/protocol/delivery.ts'

const CONNECT_TIMEOUT_MS = REACH_WITHIN_MS / 2
/** This counts from the TCP connection. It is long, as retries would add to the load of a busy peer. */
const HANDSHAKE_TIMEOUT_MS = 20_000
/** This is under the server's 72 s, so that a connection is never reused just as it is being closed. */
const IDLE_MS = 60_000

/** The command line shows no certificate. */
type Shown = Pick<Credentials, 'privateKey' | 'certificate'> | undefined

export interface SecureCall {
  readonly method: string
  readonly path: string
  readonly body?: object | undefined
  readonly headers?: Readonly<Record<string, string>>
  readonly signal: AbortSignal
  readonly maxBytes?: number
  /** Sees who is at the other end before anything is sent. If it returns false, nothing is sent. */
  readonly accept: (card: Card) => boolean
}

const transports = new WeakMap<Socket, Socket>()
const contexts = new WeakMap<NonNullable<Shown>, { certificate: string; context: SecureContext }>()

/** Contexts are cached, because making one costs as much as a handshake. */
function contextOf(shown: NonNullable<Shown>): SecureContext {
  const { privateKey, certificate } = shown
  const made = contexts.get(shown)
  if (made?.certificate === certificate) return made.context
  const context = createSecureContext({ key: privateKey, cert: certificate, ca: [], minVersion: 'TLSv1.3' })
  contexts.set(shown, { certificate, context })
  return context
}

interface DialOptions {
  /** Holds the socket until the handshake ends. */
  readonly dialling?: Set<Socket>
  /** What to offer by ALPN. */
  readonly protocols?: string[]
  readonly handshakeMs?: number
}

/** Connects by TLS without checking an authority or dates, because the caller judges the card. */
export async function connectSecurely(
  address: Address,
  shown: Shown,
  { dialling, protocols, handshakeMs = HANDSHAKE_TIMEOUT_MS }: DialOptions = {},
): Promise<TLSSocket> {
  const tcp = connectTcp({ ...address, ...DIAL_OPTIONS, noDelay: true })
  // TLS waits for TCP to connect, as Node crashes if the socket under it moves to the next address.
  await reach(tcp, 'connect', CONNECT_TIMEOUT_MS, dialling)
  const socket = connectTls({
    socket: tcp,
    secureContext: shown && contextOf(shown),
    rejectUnauthorized: false,
    minVersion: 'TLSv1.3',
    ALPNProtocols: protocols,
  })
  transports.set(socket, tcp)
  await reach(socket, 'secureConnect', handshakeMs, dialling)
  return socket
}

/** Resets the connection. After a plain close the kernel could deliver a command minutes too late. */
export function discardUnsent(socket: Socket): void {
  const tcp = transports.get(socket)
  if (tcp) resetConnection(socket, tcp)
}

async function reach(socket: Socket, event: string, ms: number, dialling?: Set<Socket>): Promise<void> {
  const giveUp = (): Socket => socket.destroy(new HerculesError('ETIMEDOUT', 'It did not answer.'))
  const timer = setTimeout(giveUp, ms).unref()
  dialling?.add(socket)
  try {
    await new Promise((resolve, reject) => socket.on('error', reject).once(event, resolve))
  } finally {
    clearTimeout(timer)
    dialling?.delete(socket)
  }
}

/** Keeps connections to one address open. They are TLS already, so a client that uses it speaks plain HTTP. */
export function secureAgent(address: Address, shown: Shown, dialling?: Set<Socket>): Agent {
  const createConnection = (_: unknown, done: (error: unknown, socket?: Socket) => void): void => {
    connectSecurely(address, shown, { dialling }).then(socket => done(null, socket), done)
  }
  return Object.assign(new Agent({ keepAlive: true, timeout: IDLE_MS }), { createConnection })
}

/** JSON over mutual TLS to one address, on connections that are kept open. */
export class SecureChannel {
  readonly #origin: string
  readonly #agent: Agent
  readonly #dialling = new Set<Socket>()

  constructor(address: Address, shown?: Shown) {
    this.#origin = `http://${hostAndPort(address)}`
    this.#agent = secureAgent(address, shown, this.#dialling)
  }

  /** Resolves to the body of a success, and fails as a link's `send` does. The cause has the system's code. */
  async call(call: SecureCall): Promise<unknown> {
    const { method, path, body, headers, signal, maxBytes = MAX_REPLY_BYTES, accept } = call
    let sentOn: Socket | undefined
    const abandon = (): void => sentOn && discardUnsent(sentOn)
    signal.addEventListener('abort', abandon)
    try {
      const exchange = httpRequest(this.#origin + path, {
        method,
        headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
        body: body && JSON.stringify(body),
        signal,
        maxBytes,
        agent: this.#agent,
        beforeSending(socket) {
          const card = cardOn(socket)
          if (!card || !accept(card))
            throw new HerculesError('WRONG_IDENTITY', 'Someone else answers at its address.')
          sentOn = socket
        },
      })
      const response = await untilAborted(exchange, signal).catch((error: unknown) => {
        const why = signal.aborted ? 'It did not answer in time.' : messageOf(error)
        throw Object.assign(sentOn ? noReply(why) : notDelivered(why), { cause: error })
      })
      return resultOf(response)
    } finally {
      signal.removeEventListener('abort', abandon)
    }
  }

  /** Drops the connections. The channel makes new ones when it is next used. */
  reset(): void {
    this.#agent.destroy()
    // Unfinished attempts are ended too, or silent addresses that a stranger invents would pile them up.
    for (const socket of this.#dialling) socket.destroy(new Error('The attempt to connect was given up.'))
  }
}

/** Rejects at once on an abort, which Node would report only when the attempt to connect has ended. */
function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort)
    void work.then(resolve, reject).then(() => signal.removeEventListener('abort', abort))
  })
}

function resultOf({ status, body }: { status: number; body: string }): unknown {
  let result: unknown
  try {
    result = parseJson(body)
  } catch {
    throw noReply(`It answered HTTP ${status} with something that is not JSON.`)
  }
  if (status < 300) return result
  const { code, message } = (result as { error?: { code?: unknown; message?: unknown } } | null)?.error ?? {}
  const why = typeof message === 'string' ? message : `It answered HTTP ${status}.`
  throw turnedAway(status === 500 || typeof code !== 'string' ? 'INTERNAL' : code, why)
}
