import type { Access } from '../../access/access.ts'
import { type Address, addressOf, isLinkLocal } from '../../base/protocol/address.ts'
import { AGENT_PORT } from '../../base/protocol/manifest.ts'
import type { Cancel } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Host } from '../../host/module.ts'
import { type MeshConfig, meshSection } from './config.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Party } from '../../access/identity/trust.ts'
import { Contact } from './peers/contact.ts'
import { Contacts } from './peers/contacts.ts'
import { PeerTable } from './peers/peer-table.ts'
import { keepRegistered } from './peers/registry-client.ts'
import { TrackRecord } from './peers/track-record.ts'
import { PeerWatch } from './peers/watch.ts'
import { texts } from './texts.ts'

/** An agent's or a hub's membership of the mesh. It sends nothing until `join`. */
export class Mesh {
  readonly access: Access
  readonly table: PeerTable
  readonly record: TrackRecord
  /** It is undefined until `join`. */
  contacts: Contacts | undefined
  readonly #host: Host
  readonly #watch: PeerWatch
  readonly #included: Address[] = []
  #unregister: Cancel = () => {}

  constructor(host: Host) {
    const { records, access, approvals } = host
    const { credentials, trust } = access
    this.#host = host
    this.access = access
    this.table = new PeerTable({ ...records, credentials, trust })
    this.record = new TrackRecord(records)
    this.#watch = new PeerWatch({ ...records, approvals, credentials, trust, table: this.table })
    approvals.handle('peer', async (subject, decision) => {
      await (decision === 'approve' ? this.#approve(subject as Party) : trust.reject(subject as Party))
    })
    this.table.changes.subscribe(() => this.#addRememberedPeers())
  }

  get config(): MeshConfig {
    return this.#host.config(meshSection)
  }

  /** Starts looking for the others, once this one listens at `address`. */
  join({ port }: Address): void {
    const { clock } = this.#host.records
    const { credentials, trust } = this.access
    const contacts = new Contacts({ credentials, trust, clock, ownPort: port }, this.table)
    this.contacts = contacts
    const { id, role } = credentials
    if (role === 'agent') this.#unregister = keepRegistered({ id, port, table: this.table, contacts, clock })
    this.addStaticPeers()
    this.#addRememberedPeers()
  }

  /** Starts probing the addresses that the profile lists. */
  addStaticPeers(): void {
    const listed = this.config.peers.map(peer => addressOf(peer, AGENT_PORT))
    this.contacts?.replace([...listed, ...this.#included], 'static')
  }

  /** Probes this address too, as if the profile listed it among the peers. */
  include(address: Address): void {
    this.#included.push(address)
    this.addStaticPeers()
  }

  /** The addresses of a trusted peer, with those that answer first. */
  contactsOf(id: string): Contact[] {
    return this.table.trusted(id)?.links.filter(link => link instanceof Contact) ?? []
  }

  /** Notes the listening address that a caller over TLS has given. */
  greet(card: Card, address: Address): void {
    const { host, port } = address
    if (Number.isInteger(port) && port >= 1 && port <= 65_535 && !isLinkLocal(host))
      this.contacts?.greet(card, address)
  }

  /** Trusts a found peer. The owner gives its fingerprint, or the start of it, as read on that peer. */
  async approve(id: string, fingerprint: string): Promise<Party> {
    const peer = this.table.list().find(found => found.id === id && found.fingerprint.startsWith(fingerprint))
    if (!peer) throw new HerculesError('NOT_FOUND', texts.notFound({ id: id.slice(0, 64) }))
    const party = { id, role: peer.role, fingerprint: peer.fingerprint }
    await this.#approve(party)
    return party
  }

  leave(): void {
    const contacts = this.contacts
    this.contacts = undefined
    this.#watch.stop()
    this.#unregister()
    contacts?.close()
  }

  /** The approval keeps the proof that the peer last showed, if any. */
  #approve(party: Party): Promise<void> {
    const seen = this.table.list().find(peer => peer.fingerprint === party.fingerprint)?.links[0]?.card
    const { proof } =
      seen ?? this.access.trust.list().find(known => known.fingerprint === party.fingerprint) ?? {}
    return this.access.trust.approve({ ...party, proof })
  }

  /** A trusted peer's last address is tried while no other is known, even if discovery is off. */
  #addRememberedPeers(): void {
    const addresses = this.access.trust
      .list()
      .flatMap(({ address }) => (address ? [JSON.parse(address) as Address] : []))
    this.contacts?.replace(addresses, 'remembered')
  }
}
