import type { Card } from '../../access/identity/card.ts'
import type { Link, Mesh } from '../mesh/api.ts'
import { notDelivered } from '../../base/protocol/delivery.ts'
import type { Cancel, Clock } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'

const MOST_LISTED = 10
/** This is longer than an agent waits between attempts. */
const LISTED_FOR_MS = 2 * MINUTE

/** Lists an untrusted agent that dials in as a peer, so the owner can approve it even behind NAT. */
export class Strangers {
  readonly #mesh: Mesh
  readonly #clock: Clock
  /** The key is the fingerprint. */
  readonly #listed = new Map<string, { card: Card; remove: Cancel }>()

  constructor({ mesh, clock }: { mesh: Mesh; clock: Clock }) {
    this.#mesh = mesh
    this.#clock = clock
    mesh.access.trust.changes.subscribe(() => {
      for (const { card, remove } of this.#listed.values()) if (mesh.access.trust.trusts(card)) remove()
    })
  }

  note(card: Card, from: string): void {
    const { table } = this.#mesh
    const { trust } = this.#mesh.access
    this.#listed.get(card.fingerprint)?.remove()
    if (trust.trusts(card) || this.#listed.size >= MOST_LISTED) return
    const link: Link = {
      transport: 'https',
      url: from,
      sources: new Set(['inbound']),
      card,
      manifest: undefined,
      online: true,
      load: 0,
      send: () => Promise.reject(notDelivered('It can only be reached over a link of its own.')),
    }
    const cancel = this.#clock.after(LISTED_FOR_MS, remove)
    const listed = this.#listed.set(card.fingerprint, { card, remove })
    table.update(link)

    function remove(): void {
      cancel()
      listed.delete(card.fingerprint)
      table.remove(link)
    }
  }

  clear(): void {
    for (const { remove } of this.#listed.values()) remove()
  }
}
