import type { Manifest } from '../../../base/protocol/manifest.ts'
import type { Log } from '../../../base/log.ts'
import { Topic } from '../../../base/topic.ts'
import type { Card } from '../../../access/identity/card.ts'
import type { Credentials } from '../../../access/identity/credentials.ts'
import {
  isTrusted,
  type Known,
  type Party,
  type Standing,
  type Trust,
} from '../../../access/identity/trust.ts'
import type { Link } from './link.ts'
import { alphabetically } from '../../../base/order.ts'

/** One identity, however many ways it was found. */
export interface Peer extends Party {
  readonly standing: Standing
  readonly trusted: boolean
  readonly online: boolean
  readonly manifest: Manifest | undefined
  /** Those that are online first, each group in the order it was found. */
  readonly links: readonly Link[]
  /** Whether the peer's key pair answers from two machines at once. */
  readonly cloned: boolean
}

type Identified = Link & { readonly card: Card }

/** The one table that every kind of discovery fills. */
export class PeerTable {
  readonly changes: Topic<void>
  readonly #credentials: Credentials
  readonly #trust: Trust
  /** Each link, with its state at the last update, so that a change can be noticed. */
  readonly #links = new Map<Link, readonly unknown[]>()
  #peers: Peer[] | undefined

  constructor({ credentials, trust, log }: { credentials: Credentials; trust: Trust; log: Log }) {
    this.#credentials = credentials
    this.#trust = trust
    this.changes = new Topic(log)
    trust.changes.subscribe(() => this.#changed())
  }

  /** Call it with a new link, and after every contact through one. */
  update(link: Link): void {
    const before = this.#links.get(link)
    const now = [link.online, link.manifest, link.card?.fingerprint, link.card?.instance, link.card?.proof]
    this.#links.set(link, now)
    if (!before || now.some((value, index) => value !== before[index])) this.#changed()
  }

  remove(link: Link): void {
    if (this.#links.delete(link)) this.#changed()
  }

  /** The list includes strangers, and trusted peers that are off. */
  list(): readonly Peer[] {
    return (this.#peers ??= this.#assemble())
  }

  trusted(id: string): Peer | undefined {
    return this.list().find(peer => peer.id === id && peer.trusted)
  }

  #changed(): void {
    this.#peers = undefined
    this.changes.publish()
  }

  #assemble(): Peer[] {
    const { instance, fingerprint } = this.#credentials
    const byIdentity = new Map<string, Identified[]>()
    for (const link of this.#links.keys()) {
      const { card } = link
      if (!card || (card.instance === instance && card.fingerprint === fingerprint)) continue
      byIdentity.set(card.fingerprint, [...(byIdentity.get(card.fingerprint) ?? []), link as Identified])
    }
    const seen = [...byIdentity.values()].flatMap(links => this.#peerOf(links) ?? [])
    const absent = this.#trust
      .list()
      .filter(known => known.state !== 'rejected' && !byIdentity.has(known.fingerprint))
    return [...seen, ...absent.map(known => absentPeer(known, this.#trust.lastStandingOf(known)))].sort(
      (a, b) => alphabetically(a.id, b.id) || Number(b.trusted) - Number(a.trusted),
    )
  }

  #peerOf(found: readonly Identified[]): Peer | undefined {
    const links = found.toSorted((a, b) => Number(b.online) - Number(a.online))
    const [first] = links
    if (!first) return undefined
    const { id, role, fingerprint, instance } = first.card
    const standing = this.#trust.standingOf(first.card)
    // Only links of one transport are compared, since across two a restart briefly looks like a clone.
    const rivals = links.filter(
      link => link.online && link.transport === first.transport && link.card.instance !== instance,
    )
    return {
      id,
      role,
      fingerprint,
      standing,
      trusted: isTrusted(standing),
      online: first.online,
      manifest: first.manifest,
      links,
      cloned: rivals.length > 0 || (standing === 'twin' && first.online),
    }
  }
}

function absentPeer({ id, role, fingerprint, manifest }: Known, standing: Standing): Peer {
  return {
    id,
    role,
    fingerprint,
    standing,
    trusted: isTrusted(standing),
    online: false,
    manifest: manifest === null ? undefined : (JSON.parse(manifest) as Manifest),
    links: [],
    cloned: false,
  }
}
