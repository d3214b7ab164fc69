import { isIPv4 } from 'node:net'
import { isDeepStrictEqual } from 'node:util'
import { isLoopback } from '../../../base/protocol/address.ts'
import type { Clock } from '../../../base/clock.ts'
import type { Log } from '../../../base/log.ts'
import { type Sighting, type SightingEvent, TTL_S } from './advertisement.ts'

export const MAX_SIGHTINGS = 512
/** This limit keeps one machine that invents names from filling the table. */
const MAX_SIGHTINGS_A_SENDER = 64
const GONE_AFTER_MS = TTL_S * 1000
/** A query is sent when a sighting reaches these shares of its lifetime without being renewed. */
const RENEW_AT = [0.8, 0.85, 0.9, 0.95]

interface Entry {
  readonly sender: string
  /** What was last heard on each of our interfaces. Each entry expires separately. */
  readonly heard: Map<string, { readonly addresses: readonly string[]; readonly at: number }>
  reported?: Sighting
}

/** The services seen, by instance name. A full table refuses newcomers and evicts nobody. */
export class Sightings {
  readonly #entries = new Map<string, Entry>()
  readonly #clock: Clock
  readonly #log: Log
  readonly #report: (event: SightingEvent) => void
  #agedAt = -Infinity
  #warnedFull = false

  constructor(clock: Clock, log: Log, report: (event: SightingEvent) => void) {
    this.#clock = clock
    this.#log = log
    this.#report = report
  }

  hear(sighting: Sighting, interfaceName: string, sender: string): void {
    const known = this.#entries.get(sighting.instance)?.reported
    if (known?.id !== sighting.id) this.#removeReplacedBy(sighting)
    const entry = this.#entries.get(sighting.instance) ?? this.#admit(sighting.instance, sender)
    if (!entry) return
    entry.heard.set(interfaceName, { addresses: sighting.addresses, at: this.#clock.monotonic() })
    this.#update(entry, sighting)
  }

  remove(instance: string): void {
    const sighting = this.#entries.get(instance)?.reported
    this.#entries.delete(instance)
    if (sighting) this.#report({ type: 'gone', sighting })
  }

  /** Drops those who have fallen silent. Returns the interfaces on which one was lost, or soon will be. */
  age(): { fading: Set<string>; lost: Set<string> } {
    const [fading, lost] = [new Set<string>(), new Set<string>()]
    const [before, now] = [this.#agedAt, this.#clock.monotonic()]
    this.#agedAt = now
    for (const [instance, entry] of this.#entries) {
      for (const [interfaceName, { at }] of entry.heard) {
        const renewals = RENEW_AT.map(share => at + share * GONE_AFTER_MS)
        if (renewals.some(due => due > before && due <= now)) fading.add(interfaceName)
        if (now - at < GONE_AFTER_MS) continue
        entry.heard.delete(interfaceName)
        lost.add(interfaceName)
      }
      if (entry.heard.size === 0) this.remove(instance)
      else if (lost.size > 0 && entry.reported) this.#update(entry, entry.reported)
    }
    return { fading, lost }
  }

  /** A crashed agent returns under a new name at the same address and port, and must not seem a clone. */
  #removeReplacedBy({ instance, id, port, addresses }: Sighting): void {
    for (const [name, { reported: old }] of this.#entries) {
      const restarted =
        old?.id === id && old.port === port && old.addresses.some(at => addresses.includes(at))
      if (restarted || name === instance) this.remove(name)
    }
  }

  #admit(instance: string, sender: string): Entry | undefined {
    const fromSender = [...this.#entries.values()].filter(entry => entry.sender === sender)
    if (this.#entries.size >= MAX_SIGHTINGS || fromSender.length >= MAX_SIGHTINGS_A_SENDER) {
      if (!this.#warnedFull)
        this.#log.warn('mDNS hears too many agents and is ignoring the newest', { sender })
      this.#warnedFull = true
      return undefined
    }
    const entry: Entry = { sender, heard: new Map() }
    this.#entries.set(instance, entry)
    return entry
  }

  #update(entry: Entry, latest: Sighting): void {
    const addresses = new Set([...entry.heard.values()].flatMap(heard => heard.addresses))
    const sighting = { ...latest, addresses: [...addresses].sort().sort((a, b) => rank(a) - rank(b)) }
    if (isDeepStrictEqual(sighting, entry.reported)) return
    entry.reported = sighting
    this.#report({ type: 'seen', sighting })
  }
}

/** Addresses are ranked by how long they last: loopback always, a self-assigned one until DHCP answers. */
function rank(address: string): number {
  if (isLoopback(address)) return 0
  if (address.startsWith('169.254.')) return 3
  return isIPv4(address) ? 1 : 2
}
