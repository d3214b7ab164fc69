import type Bonjour from 'bonjour-service'
import { doubled } from '../../../base/backoff.ts'
import { type Cancel, every } from '../../../base/clock.ts'
import { HOUR, SECOND } from '../../../base/duration.ts'
import type { Uses } from '../../../base/services.ts'
import { asAdvertisement, instanceIn, SERVICE, SERVICE_TYPE, type SightingEvent } from './advertisement.ts'
import { attachBonjour } from './bonjour.ts'
import { type Link, MAX_ADDRESSES, reaches } from './links.ts'
import { MAX_SIGHTINGS, Sightings } from './sightings.ts'
import type { Sockets } from './sockets.ts'

const TICK_MS = 2000
/** A query heard this recently is not repeated, as everyone hears its answers (RFC 6762, section 7.3). */
const QUESTION_GAP_MS = 250

interface BrowserOptions extends Uses<'clock' | 'log'> {
  readonly sockets: Sockets
  readonly ownInstance: () => string | undefined
  readonly report: (event: SightingEvent) => void
}

interface Search {
  ask(): void
  /** Asks now, and again after intervals that double from this one, up to an hour. */
  keepAsking(intervalMs: number): void
  stop(): void
}

/** Has bonjour-service find the others on every link, and keeps what it finds fresh. */
export function browse(options: BrowserOptions): Cancel {
  const { sockets, clock, log } = options
  const sightings = new Sightings(clock, log, options.report)
  const searches = new Map<Link, Search>()
  const begin = (link: Link): void => void searches.set(link, search(link, sightings, options))
  const stops = [
    sockets.opened.subscribe(begin),
    sockets.closed.subscribe(link => {
      searches.get(link)?.stop()
      searches.delete(link)
    }),
    every(clock, TICK_MS, () => {
      const { fading, lost } = sightings.age()
      for (const [{ name }, running] of searches) {
        // The network may have split. With doubling intervals, a short split is also noticed to heal soon.
        if (lost.has(name)) running.keepAsking(SECOND)
        else if (fading.has(name)) running.ask()
      }
    }),
    () => searches.forEach(running => running.stop()),
  ]
  sockets.links.forEach(begin)
  return () => stops.forEach(stop => stop())
}

/**
 * The library's browser keeps every name that it hears, and reports neither a new address nor that a
 * service is still there. So it is replaced whenever anybody sends a query, and when it is full.
 */
function search(link: Link, sightings: Sightings, { sockets, clock, ownInstance }: BrowserOptions): Search {
  let askedAt = -Infinity
  const { bonjour, receive } = attachBonjour(bytes =>
    clock.monotonic() - askedAt < QUESTION_GAP_MS ? undefined : sockets.send(link, bytes),
  )
  /** Names are counted here, since the library can keep a name that it no longer lists. */
  let namesHeard = 0
  let current = find()
  /** The previous browser is kept to hear goodbyes from services that the new one has not found yet. */
  let previous: Bonjour.Browser | undefined
  let cancelAsking = clock.after(SECOND, () => keepAsking(2 * SECOND))
  const stops = [
    sockets.questions.subscribe(arrival => {
      if (arrival.link !== link || !arrival.packet.questions?.some(({ name }) => name === SERVICE)) return
      askedAt = clock.monotonic()
      if (namesHeard > 0) renew()
    }),
    sockets.responses.subscribe(arrival => {
      if (arrival.link === link) receive(arrival)
      if (namesHeard > MAX_SIGHTINGS + 1) renew()
    }),
    () => cancelAsking(),
    () => bonjour.destroy(),
  ]
  return { ask: () => current.update(), keepAsking, stop: () => stops.forEach(stop => stop()) }

  function find(): Bonjour.Browser {
    return bonjour
      .find({ type: SERVICE_TYPE }, hear)
      .on('up', () => namesHeard++)
      .on('txt-update', hear)
      .on('srv-update', hear)
      .on('down', ({ fqdn }) => sightings.remove(instanceIn(fqdn) ?? ''))
  }

  function renew(): void {
    previous?.stop()
    previous = current.removeAllListeners('up')
    namesHeard = 0
    current = find()
  }

  function keepAsking(intervalMs: number): void {
    cancelAsking()
    current.update()
    cancelAsking = clock.after(intervalMs, () => keepAsking(doubled(1, intervalMs, HOUR)))
  }

  function hear({ fqdn, txt = {}, port, addresses: claimed = [], referer }: Bonjour.Service): void {
    const instance = instanceIn(fqdn)
    const advertisement = asAdvertisement(txt as Record<string, string>, port)
    if (!instance || instance === ownInstance() || !advertisement || !referer) return
    // An address outside the link's network is accepted only from its holder, such as a host without DHCP.
    const addresses = claimed
      .filter(it => reaches(link, it) || it === referer.address)
      .slice(0, MAX_ADDRESSES)
    if (addresses.length > 0)
      sightings.hear({ ...advertisement, instance, addresses }, link.name, referer.address)
  }
}
