import { connect as connectTcp, isIP, type Socket } from 'node:net'
import { connect as connectTls } from 'node:tls'
import { type IPublishPacket, MqttClient, type Packet, ReasonCodes } from 'mqtt'
import type { BrokerMessage } from '../../hardware/subscriptions.ts'
import { type Address, addressOf } from '../../base/protocol/address.ts'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { DIAL_OPTIONS, limitBacklog, REACH_WITHIN_MS } from '../../base/outgoing.ts'
import { type MqttConfig, readCa, usesTls } from './config.ts'
import type { Topics } from './topics.ts'

/** Either side gives up on the other after one and a half times this much silence. */
const KEEPALIVE_SECONDS = 15
const PING_EVERY_MS = SECOND
/** The broker is asked not to send larger packets. */
const MAX_PACKET_BYTES = 65_536
/** This guards against a broker that ignores that limit, and leaves room for a burst of unread packets. */
const MAX_BACKLOG_BYTES = 16 * MAX_PACKET_BYTES
const NEVER_SEND_RETAINED = 2

export interface BrokerSessionOptions {
  readonly config: MqttConfig
  readonly topics: Topics
  readonly clock: Clock
  readonly onOpen: () => void
  readonly onMessage: (message: BrokerMessage) => void
}

export function brokerAddress(config: MqttConfig): Address {
  return addressOf(config.url, usesTls(config) ? 8883 : 1883)
}

/** One connection, from dialling to its end. It starts clean, so the broker has queued nothing for it. */
export class BrokerSession {
  /** Resolves, when the connection ends, to the reason. */
  readonly ended: Promise<unknown>
  readonly #options: BrokerSessionOptions
  readonly #socket: Socket
  readonly #client: MqttClient
  /** When each unanswered ping was sent. */
  readonly #pings: number[] = []
  /** When the last answered ping was sent. Whatever arrives after its answer left the broker later. */
  #freshSince: number
  #stopPinging: Cancel = () => {}

  constructor(options: BrokerSessionOptions) {
    const { config, topics, clock } = options
    this.#options = options
    this.#freshSince = clock.monotonic()
    this.#socket = dial(config).setNoDelay()
    this.#client = new MqttClient(() => this.#socket, {
      // Only version 5 can tell that a command which arrives live was published as retained.
      protocolVersion: 5,
      clientId: topics.root.replaceAll('/', '-'),
      username: config.user,
      password: config.password,
      clean: true,
      keepalive: KEEPALIVE_SECONDS,
      connectTimeout: REACH_WITHIN_MS,
      reconnectPeriod: 0,
      resubscribe: false,
      // The library's write cache would allocate 65,536 buffers.
      writeCache: false,
      will: { topic: topics.status, payload: Buffer.from('offline'), qos: 1, retain: true },
      properties: { maximumPacketSize: MAX_PACKET_BYTES },
    })
    this.#client.on('packetsend', ({ cmd }) => cmd === 'pingreq' && this.#pings.push(clock.monotonic()))
    const packetRead = limitBacklog(this.#socket, MAX_BACKLOG_BYTES)
    this.#client.on('packetreceive', packet => {
      packetRead()
      this.#receive(packet)
    })
    this.#client.on('connect', () => {
      this.#stopPinging = every(
        clock,
        PING_EVERY_MS,
        () => this.#pings.length === 0 && this.#client.sendPing(),
      )
      options.onOpen()
    })
    this.ended = new Promise(resolve => {
      this.#socket.on('error', resolve).on('close', () => resolve('The connection was closed.'))
      this.#client.on('error', resolve)
      this.#client.on('disconnect', ({ reasonCode = 0 }) =>
        resolve(`The broker hung up: ${ReasonCodes[reasonCode as keyof typeof ReasonCodes]}`),
      )
    }).finally(() => this.drop())
  }

  /** Publishes as retained, and resolves once the broker has it. It may never settle if the connection ends. */
  async publish(topic: string, payload: string): Promise<void> {
    await this.#client.publishAsync(topic, payload, { qos: 1, retain: true })
  }

  /** Subscribes at QoS 0, which is never sent twice. A command keeps the retain flag that its sender gave it. */
  async subscribe(topic: string): Promise<void> {
    const forCommands = this.#options.topics.isCommand(topic) && { rap: true, rh: NEVER_SEND_RETAINED }
    await this.#client.subscribeAsync(topic, { qos: 0, ...forCommands })
  }

  async unsubscribe(topic: string): Promise<void> {
    await this.#client.unsubscribeAsync(topic)
  }

  /** Ends with a goodbye, after which the broker does not publish the will. */
  async leave(): Promise<void> {
    this.#stopPinging()
    this.#client.end()
    await this.ended
  }

  drop(): void {
    this.#stopPinging()
    this.#client.end(true)
    this.#socket.destroy()
  }

  #receive(packet: Packet): void {
    if (packet.cmd === 'pingresp') this.#freshSince = this.#pings.shift() ?? this.#freshSince
    if (packet.cmd !== 'publish') return
    // QoS 2 was never asked for, and the client would keep each such message until the broker released it.
    if (packet.qos === 2) this.#socket.destroy(new Error('The broker sent a message at QoS 2.'))
    else if (!packet.dup) this.#deliver(packet)
  }

  #deliver({ topic, payload, retain }: IPublishPacket): void {
    const { clock, onMessage } = this.#options
    const delay = clock.monotonic() - this.#freshSince
    onMessage({ topic, payload: Buffer.from(payload), retained: retain, delay })
  }
}

/** The authority's file is read for each attempt, so a renewed one needs no restart. */
function dial(config: MqttConfig): Socket {
  const { host, port } = brokerAddress(config)
  if (!usesTls(config)) return connectTcp({ host, port, ...DIAL_OPTIONS })
  return connectTls({
    host,
    port,
    ...DIAL_OPTIONS,
    servername: isIP(host) ? undefined : host,
    ca: config.ca && readCa(config.ca),
  })
}
