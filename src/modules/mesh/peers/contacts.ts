import { type Address, hostAndPort } from '../../../base/protocol/address.ts'
import type { Card } from '../../../access/identity/card.ts'
import { Contact, type ContactOptions } from './contact.ts'
import type { Source } from './link.ts'
import type { PeerTable } from './peer-table.ts'

const MAX_CONTACTS = 300
/** Addresses named by strangers are limited, since each costs handshakes and anyone can name one. */
const MAX_NAMED_BY_STRANGERS = 32
/** An address that no source names any more is dropped once it has missed this many probes. */
const MISSES_UNTIL_DROPPED = 4
/** These sources name an address once and never withdraw it. */
const HINTS: readonly Source[] = ['inbound']

/** The addresses that static config, mDNS and registries have named, each watched once however it was found. */
export class Contacts {
  readonly #options: ContactOptions
  readonly #table: PeerTable
  readonly #contacts = new Map<string, Contact>()
  #closed = false

  constructor(options: Omit<ContactOptions, 'onChange'>, table: PeerTable) {
    this.#options = { ...options, onChange: contact => this.#changed(contact) }
    this.#table = table
    options.credentials.changes.subscribe(() => this.list().forEach(contact => contact.reconnect()))
  }

  list(): Contact[] {
    return [...this.#contacts.values()]
  }

  /** Returns undefined if the table is full of peers that are trusted or configured. */
  add(address: Address, source: Source): Contact | undefined {
    const key = hostAndPort(address)
    const known = this.#contacts.get(key)
    if (this.#closed || (!known && !this.#makeRoom())) return undefined
    const contact = known ?? new Contact(address, this.#options)
    this.#contacts.set(key, contact)
    if (!contact.online && !contact.sources.has(source)) contact.probe()
    contact.sources.add(source)
    return contact
  }

  /** Notes the listening address that a caller over TLS has given. */
  greet(card: Card, address: Address): void {
    const known = this.list().filter(contact => contact.card?.fingerprint === card.fingerprint)
    if (card.instance === this.#options.credentials.instance || known.some(contact => contact.reaches(card)))
      return
    const added = this.#mayCallBack(card) ? this.add(address, 'inbound') : undefined
    for (const contact of [...known, added]) contact?.greeted(card)
  }

  /** A withdrawn address stays for as long as it answers, since multicast can fail where connections work. */
  withdraw(address: Address, source: Source): void {
    const contact = this.#contacts.get(hostAndPort(address))
    if (contact?.sources.delete(source)) contact.probe()
  }

  /** Makes `addresses` the whole list of one source. */
  replace(addresses: readonly Address[], source: Source): void {
    const wanted = new Set(addresses.map(hostAndPort))
    for (const [key, { address }] of this.#contacts) if (!wanted.has(key)) this.withdraw(address, source)
    for (const address of addresses) this.add(address, source)
  }

  close(): void {
    this.#closed = true
    for (const contact of this.list()) this.#drop(contact)
  }

  #mayCallBack(caller: Card): boolean {
    const { trust } = this.#options
    if (trust.isFamiliar(caller)) return true
    const named = this.list().filter(
      ({ sources, card }) => sources.has('inbound') && !(card && trust.isFamiliar(card)),
    )
    return named.length < MAX_NAMED_BY_STRANGERS
  }

  #changed(contact: Contact): void {
    const named = [...contact.sources].some(source => !HINTS.includes(source))
    if (!named && contact.misses >= MISSES_UNTIL_DROPPED) this.#drop(contact)
    else this.#table.update(contact)
  }

  /** Only strangers' addresses are evicted, so invented ones cannot push out a trusted or configured peer. */
  #makeRoom(): boolean {
    if (this.#contacts.size < MAX_CONTACTS) return true
    const expendable = this.list().find(
      ({ card, sources }) =>
        !sources.has('static') && !sources.has('remembered') && !(card && this.#options.trust.trusts(card)),
    )
    if (expendable) this.#drop(expendable)
    return expendable !== undefined
  }

  #drop(contact: Contact): void {
    contact.close()
    this.#contacts.delete(hostAndPort(contact.address))
    this.#table.remove(contact)
  }
}
