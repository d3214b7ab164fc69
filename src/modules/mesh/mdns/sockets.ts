import type { RemoteInfo } from 'node:dgram'
import { decode, type Packet } from 'dns-packet'
import { type Cancel, every } from '../../../base/clock.ts'
import { codeOf, messageOf } from '../../../base/errors.ts'
import type { Uses } from '../../../base/services.ts'
import { Topic } from '../../../base/topic.ts'
import { SERVICE } from './advertisement.ts'
import { arrivedOn, type Link, linksFor } from './links.ts'
import { MDNS_PORT, type Network, type Socket } from './network.ts'

/** A packet that bonjour-service may be given. */
export interface Arrival {
  readonly link: Link
  readonly bytes: Buffer
  readonly packet: Packet
  readonly sender: RemoteInfo
}

interface SocketsOptions extends Uses<'clock' | 'log'> {
  readonly host: string
  readonly network: Network
}

interface Slot {
  readonly link: Link
  readonly opening: Promise<void>
  socket?: Socket
  broken?: boolean
}

const WATCH_MS = 2000
/** At most this long is spent on packets between checks of the interfaces, so a flood stalls nothing. */
const READING_MS = 500
const NO_INTERFACE = 'no interface'
/** The largest packet that RFC 6762 allows. */
const MAX_PACKET_BYTES = 9000
/** Packets are limited, as the library compares each service with every record and every known service. */
const MAX_RECORDS = 64
const MAX_SERVICES = 4

/** Keeps a socket open on each link as interfaces come, go and fail. Trouble is logged once and tried again. */
export class Sockets {
  readonly opened: Topic<Link>
  readonly closed: Topic<Link>
  readonly questions: Topic<Arrival>
  readonly responses: Topic<Arrival>
  readonly #options: SocketsOptions
  readonly #slots = new Map<string, Slot>()
  readonly #closing = new Set<Promise<void>>()
  readonly #troubles = new Set<string>()
  #readingMs = 0
  #stopWatching?: Cancel

  constructor(options: SocketsOptions) {
    this.#options = options
    this.opened = new Topic(options.log)
    this.closed = new Topic(options.log)
    this.questions = new Topic(options.log)
    this.responses = new Topic(options.log)
  }

  /** The links that can be sent on now. */
  get links(): Link[] {
    return [...this.#slots.values()].filter(slot => slot.socket).map(slot => slot.link)
  }

  start(): void {
    if (this.#stopWatching) return
    this.#stopWatching = every(this.#options.clock, WATCH_MS, () => this.#reconcile())
    this.#reconcile()
  }

  /** Never rejects. On a link that has gone, it does nothing. */
  async send(link: Link, bytes: Buffer): Promise<void> {
    const slot = this.#slots.get(link.key)
    if (!slot?.socket) return
    try {
      await slot.socket.send(bytes)
      if (this.#troubles.delete(link.via))
        this.#options.log.info('mDNS works again', { interface: link.name })
    } catch (error) {
      this.#fail(slot, error)
    }
  }

  async close(): Promise<void> {
    this.#stopWatching?.()
    for (const slot of this.#slots.values()) this.#drop(slot)
    await Promise.all(this.#closing)
  }

  #reconcile(): void {
    this.#readingMs = 0
    const links = this.#wantedLinks()
    for (const slot of this.#slots.values()) {
      if (slot.broken || !links.some(link => link.key === slot.link.key)) this.#drop(slot)
    }
    for (const link of links) if (!this.#slots.has(link.key)) this.#open(link)
  }

  #wantedLinks(): Link[] {
    try {
      const links = linksFor(this.#options.host, this.#options.network.interfaces())
      if (links.length > 0) this.#troubles.delete(NO_INTERFACE)
      else
        this.#warnOnce(
          NO_INTERFACE,
          `mDNS is waiting for an interface with the address ${this.#options.host}`,
        )
      return links
    } catch (error) {
      this.#warnOnce(NO_INTERFACE, `mDNS cannot list the network interfaces: ${messageOf(error)}`)
      return this.links
    }
  }

  #open(link: Link): void {
    const receive = (bytes: Buffer, sender: RemoteInfo): void => {
      if (this.#readingMs >= READING_MS) return
      const began = this.#options.clock.monotonic()
      const arrival = asArrival(link, bytes, sender)
      if (arrival) (arrival.packet.type === 'query' ? this.questions : this.responses).publish(arrival)
      this.#readingMs += this.#options.clock.monotonic() - began
    }
    const opening = this.#options.network.open(link, receive).then(
      socket => {
        slot.socket = socket
        if (this.#slots.get(link.key) === slot) this.opened.publish(link)
      },
      (error: unknown) => this.#fail(slot, error),
    )
    const slot: Slot = { link, opening }
    this.#slots.set(link.key, slot)
  }

  #drop(slot: Slot): void {
    this.#slots.delete(slot.link.key)
    this.closed.publish(slot.link)
    const closing = slot.opening.then(() => slot.socket?.close()).finally(() => this.#closing.delete(closing))
    this.#closing.add(closing)
  }

  #fail(slot: Slot, error: unknown): void {
    slot.broken = true
    const cause =
      codeOf(error) === 'EADDRINUSE'
        ? 'another program holds UDP port 5353 and does not share it. Stop that program, or list peers in the profile'
        : messageOf(error)
    this.#warnOnce(slot.link.via, `mDNS does not work on ${slot.link.name} and will keep trying: ${cause}`)
  }

  #warnOnce(trouble: string, message: string): void {
    if (!this.#troubles.has(trouble)) this.#options.log.warn(message)
    this.#troubles.add(trouble)
  }
}

/** Undefined for a packet that is another link's, malformed or too large. */
function asArrival(link: Link, bytes: Buffer, sender: RemoteInfo): Arrival | undefined {
  if (sender.port !== MDNS_PORT || bytes.length > MAX_PACKET_BYTES || !arrivedOn(link, sender.address))
    return undefined
  try {
    const packet = decode(bytes)
    const { type, questions = [], answers = [], additionals = [] } = packet
    const records = type === 'query' ? questions : [...answers, ...additionals]
    const services = records.filter(({ name }) => name.toLowerCase() === SERVICE)
    if (records.length > MAX_RECORDS || services.length > MAX_SERVICES) return undefined
    return { link, bytes, packet, sender }
  } catch {
    return undefined
  }
}
