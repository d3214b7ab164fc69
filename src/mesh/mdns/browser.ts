import { type Cancel, type Clock, every } from '../../runtime/clock.ts'
import type { Log } from '../../runtime/log.ts'
import type { SightingEvent } from './advertisement.ts'
import { type Link, reaches } from './links.ts'
import { MDNS_PORT, type Packet, type Question, sameName } from './packet.ts'
import { goodbyesIn, SERVICE, sightingsIn } from './records.ts'
import { Sightings } from './sightings.ts'
import type { Arrival, Sockets } from './sockets.ts'
import { Timers } from './timers.ts'

const TICK_MS = 2000
const ROLL_CALL_MS = 15_000
/** Whoever misses a roll call is asked by name at every tick, so that a few lost packets do not lose a peer. */
const OVERDUE_MS = 20_000
/** Keeps a query within one Ethernet frame. */
const MAX_QUESTIONS = 15
const ROLL_CALL: Question = { name: SERVICE, type: 'PTR' }

interface BrowserOptions {
  readonly sockets: Sockets
  readonly clock: Clock
  readonly log: Log
  readonly isOwn: (instance: string) => boolean
  readonly report: (event: SightingEvent) => void
}

/** Asks who is there and keeps the answers fresh. One roll call serves every browser on a network. */
export class Browser {
  readonly #options: BrowserOptions
  readonly #sightings: Sightings
  readonly #rollCallAt = new WeakMap<Link, number>()
  #warnedFull = false

  constructor(options: BrowserOptions) {
    this.#options = options
    this.#sightings = new Sightings(options.clock, options.report)
  }

  start(): Cancel {
    const { sockets, clock } = this.#options
    const timers = new Timers(clock)
    const greet = (link: Link): void => timers.thrice(() => this.#callRoll(link))
    const stops = [
      sockets.opened.subscribe(greet),
      sockets.arrivals.subscribe(arrival => this.#hear(arrival)),
      every(clock, TICK_MS, () => this.#tick()),
      () => timers.cancel(),
    ]
    sockets.links.forEach(greet)
    return () => stops.forEach(stop => stop())
  }

  #hear({ link, packet, sender }: Arrival): void {
    if (sender.port !== MDNS_PORT) return
    if (packet.type === 'query') {
      if (isRollCall(packet)) this.#rollCallAt.set(link, this.#options.clock.monotonic())
      return
    }
    for (const instance of goodbyesIn(packet)) this.#sightings.remove(instance)
    for (const sighting of sightingsIn(packet, address => reaches(link, address))) {
      if (this.#options.isOwn(sighting.instance)) continue
      if (!this.#sightings.hear(sighting, link.name, sender.address)) this.#warnFull(sender.address)
    }
  }

  #tick(): void {
    const { sockets, clock } = this.#options
    for (const link of sockets.links) {
      const due = (this.#rollCallAt.get(link) ?? -Infinity) + ROLL_CALL_MS
      if (clock.monotonic() >= due) this.#callRoll(link)
      else this.#askOverdue(link)
    }
    this.#sightings.expire()
  }

  #callRoll(link: Link): void {
    this.#rollCallAt.set(link, this.#options.clock.monotonic())
    this.#ask(link, [ROLL_CALL])
  }

  #askOverdue(link: Link): void {
    const overdue = this.#sightings.silentOn(link.name, OVERDUE_MS).slice(0, MAX_QUESTIONS)
    const questions = overdue.map(instance => ({ name: `${instance}.${SERVICE}`, type: 'ANY' }))
    if (questions.length > 0) this.#ask(link, questions)
  }

  #ask(link: Link, questions: readonly Question[]): void {
    void this.#options.sockets.send(link, { type: 'query', questions })
  }

  #warnFull(sender: string): void {
    if (this.#warnedFull) return
    this.#warnedFull = true
    this.#options.log.warn('mDNS hears too many agents and is ignoring the newest', { sender })
  }
}

/** A query that lists known answers silences those agents, so it cannot stand in for ours. */
function isRollCall({ questions = [], answers = [] }: Packet): boolean {
  return answers.length === 0 && questions.some(({ name, type }) => type === 'PTR' && sameName(name, SERVICE))
}
