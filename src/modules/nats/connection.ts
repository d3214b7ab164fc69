import { type Msg, type NatsConnection, type WsConnectionOptions, wsconnect } from '@nats-io/transport-node'
import { type Address, addressOf, hostAndPort } from '../../base/protocol/address.ts'
import { Backoff } from '../../base/backoff.ts'
import { type Cancel, type Clock, withTimeout } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import type { Notices } from '../../base/notices.ts'
import { REACH_WITHIN_MS } from '../../base/outgoing.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Uses } from '../../base/services.ts'
import type { NatsConfig } from '../mesh/api.ts'
import type { Addressed } from './frames.ts'
import { ServerSocket } from './server-socket.ts'
import { texts } from './texts.ts'

const NATS_PORT = 4222
/** Each server gets half of the usual time, so that there is time to try another. */
const CONNECT_TIMEOUT_MS = REACH_WITHIN_MS / 2
/** A server is abandoned after three of these intervals in silence. */
const PING_EVERY_MS = 3000
const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 5000
/** The back-off is reset only by a connection that has lasted this long. */
const HEALTHY_MS = 10_000
const NO_RESPONDERS = 503
const REFUSED = 'nats:refused'
/** An agent publishes every 20 s, so this long without a refusal means that the server allows it again. */
const REFUSAL_OVER_MS = 60_000

export interface Packet extends Addressed {
  readonly data: Uint8Array
  /** The server says that nobody listens at the subject that was asked. It could be lying. */
  readonly bounced?: boolean
}

export interface Subscription {
  readonly subject: string
  /** The server gives each packet to one subscriber of a queue. */
  readonly queue?: string
  readonly take: (packet: Packet) => void
}

/** A way to pass packets, which may lose, repeat, delay, read or invent them. */
export interface Wire {
  readonly opened: Subscribable<void>
  /** A subscription lasts across reconnections. Call this before the wire is opened. */
  subscribe(subscription: Subscription): void
  /** Returns false if the packet was not sent. It is never queued for later. */
  publish(packet: Packet): boolean
}

/** Stays connected to one of the profile's servers, trying them in turn for ever. */
export class ServerConnection implements Wire {
  readonly opened: Topic<void>
  readonly #config: NatsConfig
  readonly #clock: Clock
  readonly #log: Log
  readonly #notices: Notices
  readonly #subscriptions: Subscription[] = []
  readonly #closing = new AbortController()
  /** The problem last logged for each server, so that an outage is not told again at every attempt. */
  readonly #problems = new Map<string, string>()
  readonly #backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS)
  #current: NatsConnection | undefined
  #cancelNext: Cancel = () => {}
  #cancelAllClear: Cancel = () => {}

  constructor(config: NatsConfig, { clock, log, notices }: Uses<'clock' | 'log' | 'notices'>) {
    this.#config = config
    this.#clock = clock
    this.#log = log
    this.#notices = notices
    this.opened = new Topic(log)
  }

  subscribe(subscription: Subscription): void {
    this.#subscriptions.push(subscription)
  }

  publish({ subject, reply, data }: Packet): boolean {
    try {
      this.#current?.publish(subject, data, { reply })
      return this.#current !== undefined
    } catch {
      // The connection has just closed, or the packet is over the server's limit.
      return false
    }
  }

  /** This returns at once, since the agent works without NATS. */
  open(): void {
    void this.#tryEachServer()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#cancelNext()
    this.#cancelAllClear()
    await this.#current?.close()
  }

  async #tryEachServer(): Promise<void> {
    for (const url of this.#config.servers) {
      const address = addressOf(url, NATS_PORT)
      const server = hostAndPort(address)
      const ended = await this.#use(address, /^tls:/i.test(url)).catch((error: unknown) => error)
      if (this.#closing.signal.aborted) return
      const problem = this.#describe(ended)
      if (problem !== this.#problems.get(server))
        this.#log.warn('A NATS server cannot be used, and will be tried again', { server, problem })
      this.#problems.set(server, problem)
    }
    this.#cancelNext = this.#clock.after(this.#backoff.next(), () => this.open())
  }

  /** Resolves, when the connection ends, to the reason. */
  async #use(address: Address, tls: boolean): Promise<unknown> {
    const open = (signal: AbortSignal): Promise<ServerSocket> => ServerSocket.open(address, tls, signal)
    const socket = await withTimeout(this.#clock, CONNECT_TIMEOUT_MS, open, [this.#closing.signal])
    const connection = await wsconnect(this.#optionsFor(socket)).catch((error: unknown) => {
      socket.close()
      throw error
    })
    if (this.#closing.signal.aborted) return connection.close()
    for (const subscription of this.#subscriptions) this.#listen(connection, socket, subscription)
    void this.#watch(connection, socket, hostAndPort(address))
    this.#current = connection
    this.#problems.clear()
    this.#log.info('Connected to NATS', { server: hostAndPort(address) })
    this.opened.publish()
    const since = this.#clock.monotonic()
    const reason = await connection.closed()
    this.#current = undefined
    this.#cancelAllClear()
    if (this.#clock.monotonic() - since > HEALTHY_MS) this.#backoff.reset()
    return reason ?? 'The connection was lost.'
  }

  /** Watches the client's status events, the only place where it reports a refused publish. */
  async #watch(connection: NatsConnection, socket: ServerSocket, server: string): Promise<void> {
    const awaitAllClear = (): void => {
      this.#cancelAllClear()
      this.#cancelAllClear = this.#clock.after(REFUSAL_OVER_MS, () => this.#notices.resolve(REFUSED))
    }
    let lasting = false
    awaitAllClear()
    for await (const status of connection.status()) {
      if (status.type === 'ping' && status.pendingPings === 1) socket.messageRead()
      if (status.type !== 'error' || !/permissions violation/i.test(status.error.message)) continue
      const message = texts.refused({
        server,
        why: this.#describe(status.error),
        prefix: this.#config.prefix,
      })
      this.#notices.raise({ key: REFUSED, severity: 'warning', message })
      // A subscription is refused once, and stays so for as long as the connection lasts.
      lasting ||= /subscription/i.test(status.error.message)
      if (lasting) this.#cancelAllClear()
      else awaitAllClear()
    }
  }

  #optionsFor(socket: ServerSocket): WsConnectionOptions {
    const { token, user, password } = this.#config
    return {
      wsFactory: async () => {
        setImmediate(() => socket.start())
        return { socket: socket as unknown as WebSocket, encrypted: socket.encrypted }
      },
      token,
      user,
      pass: password,
      // The client's own reconnection is off: it would take the credentials to any address a server names.
      reconnect: false,
      ignoreClusterUpdates: true,
      noEcho: true,
      timeout: CONNECT_TIMEOUT_MS,
      pingInterval: PING_EVERY_MS,
    }
  }

  #listen(connection: NatsConnection, socket: ServerSocket, { subject, queue, take }: Subscription): void {
    const callback = (error: Error | null, message: Msg): void => {
      // A refusal also arrives as a status event, and is handled there.
      if (error) return
      socket.messageRead()
      try {
        take(packetOf(message))
      } catch {
        // The headers are unreadable. Throwing would stop the client from reading anything more.
      }
    }
    connection.subscribe(subject, { queue, callback })
  }

  /** Describes an error without the credentials, which a server's message can quote. */
  #describe(error: unknown): string {
    const { token, password } = this.#config
    const masked = [token, password].reduce<string>(
      (all, secret) => (secret ? all.replaceAll(secret, '***') : all),
      messageOf(error),
    )
    return masked.slice(0, 200)
  }
}

function packetOf(message: Msg): Packet {
  const { subject, reply, data } = message
  const bounced = data.length === 0 && message.headers?.code === NO_RESPONDERS
  return { subject, reply: reply || undefined, data, bounced }
}
