import { type Address, hostAndPort } from '../../base/protocol/address.ts'
import type { Manifest } from '../../base/protocol/manifest.ts'
import type { Cancel } from '../../base/clock.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Contact, Link, Mesh, Send, Source } from '../mesh/api.ts'
import { notDelivered, replyIn } from '../../base/protocol/delivery.ts'
import { GrpcChannel } from './channel.ts'
import { decodeReply, encodeEnvelope } from './codec.ts'

/** Keeps a gRPC link in the peer table beside each contact whose manifest offers one. */
export function keepGrpcLinks(mesh: Mesh): Cancel {
  const links = new Map<Contact, GrpcLink>()
  const drop = (contact: Contact, link: GrpcLink): void => {
    links.delete(contact)
    link.disconnect()
    mesh.table.remove(link)
  }
  // Changing the table calls `review` again, so `links` is always updated before the table is.
  const review = (): void => {
    const contacts = new Set(mesh.contacts?.list())
    for (const [contact, link] of links) if (!contacts.has(contact) || link.outdated) drop(contact, link)
    for (const contact of contacts) {
      const port = portIn(contact.manifest)
      if (port === undefined || !contact.card) continue
      const link = links.get(contact) ?? new GrpcLink(contact, contact.card, port, mesh)
      links.set(contact, link)
      mesh.table.update(link)
    }
  }
  const subscriptions = [
    mesh.table.changes.subscribe(review),
    mesh.access.credentials.changes.subscribe(() => links.forEach(link => link.disconnect())),
    mesh.access.trust.changes.subscribe(() => links.forEach(link => link.trusted() || link.disconnect())),
  ]
  review()
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe()
    for (const [contact, link] of links) drop(contact, link)
  }
}

/** Only the port is used, so that a manifest cannot send this agent to another machine. */
function portIn(manifest: Manifest | undefined): number | undefined {
  const url = manifest?.transports.find(({ type }) => type === 'grpc')?.url ?? ''
  return (URL.canParse(url) && Number(new URL(url).port)) || undefined
}

/** A link to the gRPC port of a process that a contact already probes, so it needs no probes of its own. */
class GrpcLink implements Link {
  readonly transport = 'grpc'
  readonly url: string
  readonly card: Card
  readonly #contact: Contact
  readonly #address: Address
  readonly #mesh: Mesh
  #channel: GrpcChannel | undefined

  constructor(contact: Contact, card: Card, port: number, mesh: Mesh) {
    this.card = card
    this.#contact = contact
    this.#address = { host: contact.address.host, port }
    this.#mesh = mesh
    this.url = `grpcs://${hostAndPort(this.#address)}`
  }

  get sources(): ReadonlySet<Source> {
    return this.#contact.sources
  }

  get manifest(): Manifest | undefined {
    return this.#contact.manifest
  }

  get online(): boolean {
    return this.#contact.online
  }

  get misses(): number {
    return this.#contact.misses
  }

  get roundTripMs(): number {
    return this.#contact.roundTripMs
  }

  get load(): number {
    return this.#contact.load
  }

  /** Whether the peer has restarted, has a new certificate, or listens elsewhere. */
  get outdated(): boolean {
    const { card, manifest } = this.#contact
    const same = (['fingerprint', 'instance', 'proof'] as const).every(key => card?.[key] === this.card[key])
    return !same || portIn(manifest) !== this.#address.port
  }

  readonly trusted = (): boolean => this.#mesh.access.trust.trusts(this.card)

  readonly send: Send = async (envelope, signal) => {
    if (!this.trusted()) throw notDelivered('It is not trusted here.')
    const response = await this.#open().ask(encodeEnvelope(envelope), signal, this.trusted)
    return replyIn(() => decodeReply(response))
  }

  disconnect(): void {
    this.#channel?.close()
  }

  #open(): GrpcChannel {
    if (this.#channel?.closed === false) return this.#channel
    const { credentials, trust } = this.#mesh.access
    const accept = (shown: Card): boolean =>
      shown.fingerprint === this.card.fingerprint && shown.id === this.card.id && trust.trusts(shown)
    return (this.#channel = new GrpcChannel(this.#address, credentials, accept))
  }
}
