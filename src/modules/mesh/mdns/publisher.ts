import { randomBytes } from 'node:crypto'
import { isIPv4 } from 'node:net'
import { isDeepStrictEqual } from 'node:util'
import { type Answer, decode, encode } from 'dns-packet'
import type { Clock } from '../../../base/clock.ts'
import { type Advertisement, instanceName, SERVICE, SERVICE_TYPE, TTL_S } from './advertisement.ts'
import { type Attached, attachBonjour } from './bonjour.ts'
import type { Link } from './links.ts'
import type { Sockets } from './sockets.ts'

/** Answers are spaced out, or a stranger could make the library flood the network by asking. */
const ANSWER_GAP_MS = 250

/** Has bonjour-service publish one advertisement on every link. */
export class Publisher {
  readonly #sockets: Sockets
  readonly #clock: Clock
  /** This is random, as a cloned SD card shares the data folder. Names never collide, so none is probed. */
  readonly #mark = randomBytes(4).toString('hex')
  readonly #published = new Map<Link, Attached>()
  #current?: { readonly instance: string; readonly advertisement: Advertisement }

  constructor(sockets: Sockets, clock: Clock) {
    this.#sockets = sockets
    this.#clock = clock
    sockets.opened.subscribe(link => this.#publish(link))
    sockets.closed.subscribe(link => this.#drop(link))
    sockets.questions.subscribe(arrival => this.#published.get(arrival.link)?.receive(arrival))
  }

  get instance(): string | undefined {
    return this.#current?.instance
  }

  advertise(advertisement: Advertisement): void {
    if (isDeepStrictEqual(advertisement, this.#current?.advertisement)) return
    const instance = instanceName(advertisement.id, this.#mark)
    if (instance !== this.instance) void this.withdraw()
    this.#current = { instance, advertisement }
    for (const link of this.#sockets.links) this.#publish(link)
  }

  async withdraw(): Promise<void> {
    const goodbyes = [...this.#published.values()].map(
      ({ bonjour }) => new Promise(resolve => bonjour.unpublishAll(() => bonjour.destroy(resolve))),
    )
    this.#published.clear()
    this.#current = undefined
    await Promise.all(goodbyes)
  }

  /** The library cannot change a service, so it is replaced by a new one, without a goodbye. */
  #publish(link: Link): void {
    this.#drop(link)
    if (!this.#current || link.addresses.length === 0) return
    const { port, ...txt } = this.#current.advertisement
    const name = this.#current.instance
    // Under the machine's own name, which is the default, Avahi would see a conflict and rename the machine.
    const host = `${name}.local`
    const recent = new Set<string>()
    let since = -Infinity
    const attached = attachBonjour(bytes => {
      const [now, answer] = [this.#clock.monotonic(), bytes.toString('latin1')]
      if (now - since >= ANSWER_GAP_MS) {
        recent.clear()
        since = now
      }
      if (recent.has(answer)) return undefined
      recent.add(answer)
      return this.#sockets.send(link, corrected(bytes, host, link))
    })
    this.#published.set(link, attached)
    attached.bonjour.publish({ name, type: SERVICE_TYPE, host, port, txt, probe: false })
  }

  #drop(link: Link): void {
    this.#published.get(link)?.bonjour.destroy()
    this.#published.delete(link)
  }
}

/**
 * Corrects what the library has no option for. It gives every network all the machine's addresses but
 * loopback's, has caches keep a service for 8 hours, and never tells them to replace an old record.
 */
function corrected(bytes: Buffer, host: string, { addresses }: Link): Buffer {
  const { answers = [], additionals = [], flags } = decode(bytes)
  const isGoodbye = answers.some(record => record.type === 'SRV' && record.ttl === 0)
  const records: Answer[] = [
    ...[...answers, ...additionals].filter(({ name }) => name !== host),
    ...addresses.map(data => ({ name: host, type: isIPv4(data) ? ('A' as const) : ('AAAA' as const), data })),
  ]
  return encode({
    type: 'response',
    flags,
    answers: records
      // Other agents still offer the service type when this one leaves.
      .filter(record => !(isGoodbye && record.type === 'PTR' && record.data === SERVICE))
      .map(record => ({ ...record, ttl: isGoodbye ? 0 : TTL_S, flush: record.type !== 'PTR' })),
  })
}
