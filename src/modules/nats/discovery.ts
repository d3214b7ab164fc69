import { type Cancel, type Clock, every } from '../../base/clock.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Mesh } from '../mesh/api.ts'
import type { Bus } from './bus.ts'
import { NatsLink, type NatsLinkOptions } from './link.ts'
import { QueueGroups, type StandIns } from './queue-groups.ts'

const MAX_LINKS = 300
const MISSES_UNTIL_DROPPED = 4
/** The hello is repeated for agents that missed the first, as when the cluster was split. */
const CALL_EVERY_MS = 20_000

export interface DiscoveryOptions {
  readonly bus: Bus
  readonly mesh: Mesh
  readonly clock: Clock
  readonly standIns: StandIns
}

/** Fills the peer table from NATS. A message only triggers a probe, since it may be a replay. */
export class NatsDiscovery {
  readonly #bus: Bus
  readonly #mesh: Mesh
  readonly #linkOptions: NatsLinkOptions
  readonly #links = new Map<string, NatsLink>()
  readonly #cancels: Cancel[]
  #closed = false

  constructor({ bus, mesh, clock, standIns }: DiscoveryOptions) {
    const parts = { bus, trust: mesh.access.trust, clock }
    const groups = new QueueGroups(parts, standIns)
    this.#bus = bus
    this.#mesh = mesh
    this.#linkOptions = { ...parts, groups, onChange: link => this.#changed(link) }
    bus.listen(bus.subjects.presence, ({ card, message }) => {
      if (message.type === 'goodbye') this.#links.get(bus.subjects.of(card))?.doubt()
      else this.#linkTo(card)?.probe()
    })
    // Every agent probes a newcomer, so the newcomer learns of them from their hellos.
    bus.listen(bus.subjects.of(mesh.access.credentials), ({ card }) => {
      const link = this.#linkTo(card)
      if (!link?.online) link?.probe()
    })
    const call = (): void => void bus.tell(bus.subjects.presence, { type: 'hello' })
    this.#cancels = [
      bus.opened.subscribe(call),
      mesh.access.credentials.changes.subscribe(call),
      every(clock, CALL_EVERY_MS, call),
    ]
  }

  close(): void {
    this.#closed = true
    for (const cancel of this.#cancels) cancel()
    for (const link of this.#links.values()) this.#drop(link)
    this.#bus.tell(this.#bus.subjects.presence, { type: 'goodbye' })
  }

  /** Undefined for this process itself, and when the table is full of trusted peers. */
  #linkTo(card: Card): NatsLink | undefined {
    const { subjects } = this.#bus
    const known = this.#links.get(subjects.of(card))
    if (known) return known
    if (this.#closed || subjects.of(card) === subjects.of(this.#mesh.access.credentials) || !this.#makeRoom())
      return undefined
    // The peer may have restarted, and it looks like a clone until its old process is found to be gone.
    for (const link of this.#links.values()) if (link.card?.fingerprint === card.fingerprint) link.doubt()
    const link = new NatsLink(card, this.#linkOptions)
    this.#links.set(link.subject, link)
    return link
  }

  #changed(link: NatsLink): void {
    if (link.misses >= MISSES_UNTIL_DROPPED) this.#drop(link)
    else if (link.card) this.#mesh.table.update(link)
  }

  /** Only untrusted links are evicted, so invented identities cannot push out a trusted peer. */
  #makeRoom(): boolean {
    if (this.#links.size < MAX_LINKS) return true
    const expendable = [...this.#links.values()].find(
      ({ card }) => !(card && this.#mesh.access.trust.trusts(card)),
    )
    if (expendable) this.#drop(expendable)
    return expendable !== undefined
  }

  #drop(link: NatsLink): void {
    link.close()
    this.#links.delete(link.subject)
    this.#mesh.table.remove(link)
  }
}
