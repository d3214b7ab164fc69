import type { Cancel } from '../../../base/clock.ts'
import { HerculesError } from '../../../base/errors.ts'
import { Topic } from '../../../base/topic.ts'
import type { Uses } from '../../../base/services.ts'
import {
  type Advertisement,
  ADVERTISEMENT_LIMITS,
  asAdvertisement,
  type SightingEvent,
} from './advertisement.ts'
import { browse } from './browser.ts'
import { type Network, systemNetwork } from './network.ts'
import { Publisher } from './publisher.ts'
import { Sockets } from './sockets.ts'

export type { Advertisement, Sighting, SightingEvent } from './advertisement.ts'

export interface MdnsOptions extends Uses<'clock' | 'log'> {
  /**
   * The address that the server listens on. `::` and `0.0.0.0` mean every interface, the latter with only
   * IPv4 addresses advertised. Any other address, loopback included, means that interface alone.
   */
  readonly host: string
  readonly network?: Network
}

/** Finds agents and hubs on the local network, and lets them find us. Network trouble is never thrown. */
export class Mdns {
  readonly #options: MdnsOptions
  readonly #sockets: Sockets
  readonly #publisher: Publisher
  readonly #browsing = new Set<Cancel>()
  #closed?: Promise<void>

  constructor(options: MdnsOptions) {
    const { network = systemNetwork, clock } = options
    this.#options = options
    this.#sockets = new Sockets({ ...options, network })
    this.#publisher = new Publisher(this.#sockets, clock)
  }

  /** Call it again to announce a change. */
  advertise(advertisement: Advertisement): void {
    const valid = asAdvertisement(advertisement, advertisement.port)
    if (!valid) {
      const message = `Cannot advertise ${JSON.stringify(advertisement)}. mDNS needs ${ADVERTISEMENT_LIMITS}.`
      throw new HerculesError('BAD_ADVERTISEMENT', message)
    }
    if (this.#closed) return
    this.#publisher.advertise(valid)
    this.#sockets.start()
  }

  /**
   * Reports everyone but ourselves: `seen` at first and on any change, `gone` at a goodbye or after two
   * minutes of silence. Events about one process share a `sighting.instance`.
   */
  browse(listener: (event: SightingEvent) => void): Cancel {
    if (this.#closed) return () => {}
    const events = new Topic<SightingEvent>(this.#options.log)
    const unsubscribe = events.subscribe(listener)
    const stop = browse({
      ...this.#options,
      sockets: this.#sockets,
      ownInstance: () => this.#publisher.instance,
      report: event => events.publish(event),
    })
    const cancel = (): void => {
      unsubscribe()
      stop()
      this.#browsing.delete(cancel)
    }
    this.#browsing.add(cancel)
    this.#sockets.start()
    return cancel
  }

  /** Says goodbye and releases every socket and timer. The object cannot be used again. */
  close(): Promise<void> {
    for (const cancel of this.#browsing) cancel()
    this.#closed ??= this.#publisher.withdraw().then(() => this.#sockets.close())
    return this.#closed
  }
}
