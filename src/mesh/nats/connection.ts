import { once } from 'node:events'
import { connect as connectTcp } from 'node:net'
import { connect, type ConnectionOptions, type Msg, type NatsConnection } from '@nats-io/transport-node'
import { type Address, addressOf, hostAndPort } from '../../protocol/address.ts'
import { Backoff } from '../../runtime/backoff.ts'
import type { Cancel, Clock } from '../../runtime/clock.ts'
import { codeOf, messageOf } from '../../runtime/errors.ts'
import type { Log } from '../../runtime/log.ts'
import { type Subscribable, Topic } from '../../runtime/topic.ts'
import type { NatsConfig } from '../config.ts'
import type { Addressed } from './frames.ts'

const NATS_PORT = 4222
const CONNECT_TIMEOUT_MS = 5000
/** A server that falls silent is left after three of these. */
const PING_EVERY_MS = 3000
const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 5000
/** Only a connection that has lasted this long makes the pauses short again. */
const HEALTHY_MS = 10_000
const NO_RESPONDERS = 503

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
  /** Holds across reconnections. Call it before the wire is opened. */
  subscribe(subscription: Subscription): void
  /** False if it was not sent. It is never kept for later. */
  publish(packet: Packet): boolean
}

/** Stays connected to one of the profile's servers, trying them in turn for ever. */
export class Connection implements Wire {
  readonly #config: NatsConfig
  readonly #clock: Clock
  readonly #log: Log
  readonly #opened: Topic<void>
  readonly #subscriptions: Subscription[] = []
  readonly #closing = new AbortController()
  /** The problem last logged for each server, so that an outage is not told again at every attempt. */
  readonly #problems = new Map<string, string>()
  readonly #backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS)
  #current: NatsConnection | undefined
  #cancelNext: Cancel = () => {}

  constructor(config: NatsConfig, { clock, log }: { clock: Clock; log: Log }) {
    this.#config = config
    this.#clock = clock
    this.#log = log
    this.#opened = new Topic(log)
  }

  get opened(): Subscribable<void> {
    return this.#opened
  }

  subscribe(subscription: Subscription): void {
    this.#subscriptions.push(subscription)
  }

  publish({ subject, reply, data }: Packet): boolean {
    try {
      this.#current?.publish(subject, data, { reply })
      return this.#current !== undefined
    } catch {
      // It has just closed, or the packet is over the server's limit.
      return false
    }
  }

  /** Returns at once: the agent works without NATS. */
  open(): void {
    void this.#tryEachServer()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#cancelNext()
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
    await this.#awaitGreeting(address)
    const connection = await connect(this.#optionsFor(address, tls))
    if (this.#closing.signal.aborted) return connection.close()
    for (const subscription of this.#subscriptions) this.#listen(connection, subscription)
    this.#current = connection
    this.#problems.clear()
    this.#log.info('Connected to NATS', { server: hostAndPort(address) })
    this.#opened.publish()
    const since = this.#clock.monotonic()
    const reason = await connection.closed()
    this.#current = undefined
    if (this.#clock.monotonic() - since > HEALTHY_MS) this.#backoff.reset()
    return reason ?? 'The connection was lost.'
  }

  /** The client cannot be told to give up, and leaves a socket open each time a server accepts and says nothing. */
  async #awaitGreeting(address: Address): Promise<void> {
    const socket = connectTcp(address)
    const silent = (): void => void socket.destroy(new Error('It does not answer as a NATS server.'))
    const cancel = this.#clock.after(CONNECT_TIMEOUT_MS, silent)
    try {
      await once(socket.on('end', silent), 'data', { signal: this.#closing.signal })
    } finally {
      cancel()
      socket.destroy()
    }
  }

  #optionsFor(address: Address, tls: boolean): ConnectionOptions {
    const { token, user, password } = this.#config
    return {
      servers: hostAndPort(address),
      token,
      user,
      pass: password,
      // Without `host`, a certificate for an IP address would be checked against "localhost".
      tls: tls ? ({ host: address.host } as ConnectionOptions['tls']) : undefined,
      // The client's own reconnection goes wherever a server sends it, credentials and all.
      reconnect: false,
      ignoreClusterUpdates: true,
      noEcho: true,
      timeout: CONNECT_TIMEOUT_MS,
      pingInterval: PING_EVERY_MS,
    }
  }

  #listen(connection: NatsConnection, { subject, queue, take }: Subscription): void {
    const callback = (error: Error | null, message: Msg): void => {
      if (error)
        return this.#log.warn('NATS refused a subscription', { subject, problem: this.#describe(error) })
      try {
        take(packetOf(message))
      } catch {
        // Headers that cannot be read. Throwing would stop the client from reading anything more.
      }
    }
    connection.subscribe(subject, { queue, callback })
  }

  /** A server's words can quote what it was sent. */
  #describe(error: unknown): string {
    const { token, password } = this.#config
    const text = messageOf(error) || (codeOf(error) ?? '')
    const masked = [token, password].reduce<string>(
      (all, secret) => (secret ? all.replaceAll(secret, '***') : all),
      text,
    )
    return masked.slice(0, 200)
  }
}

function packetOf(message: Msg): Packet {
  const { subject, reply, data } = message
  return {
    subject,
    reply: reply || undefined,
    data,
    bounced: data.length === 0 && message.headers?.code === NO_RESPONDERS,
  }
}
