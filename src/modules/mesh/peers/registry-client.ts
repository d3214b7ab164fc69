import type { Address } from '../../../base/protocol/address.ts'
import { LEASE_MS, LEASE_PATH, leasesSchema } from './registration.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { type Cancel, type Clock, every, withTimeout } from '../../../base/clock.ts'
import { Contact } from './contact.ts'
import type { Contacts } from './contacts.ts'
import type { PeerTable } from './peer-table.ts'

const RENEW_EVERY_MS = LEASE_MS / 3
const TIMEOUT_MS = 10_000

export interface RegistryClientOptions {
  readonly id: string
  readonly port: number
  readonly table: PeerTable
  readonly contacts: Contacts
  readonly clock: Clock
}

/** Keeps a lease with every trusted hub, and looks at the addresses that they list. */
export function keepRegistered({ id, port, table, contacts, clock }: RegistryClientOptions): Cancel {
  /** The addresses that each hub listed. The key is its card, so a restarted hub gets a new lease at once. */
  const listed = new Map<string, readonly Address[]>()
  const hubs = (): Contact[] =>
    table
      .list()
      .filter(peer => peer.role === 'hub' && peer.trusted && peer.online)
      .flatMap(peer => peer.links.find(link => link instanceof Contact) ?? [])
  const keyOf = (hub: Contact): string => hub.card?.instance ?? ''

  async function renew(hub: Contact): Promise<void> {
    listed.set(keyOf(hub), listed.get(keyOf(hub)) ?? [])
    try {
      const reply = await withTimeout(clock, TIMEOUT_MS, signal =>
        hub.call({ method: 'PUT', path: LEASE_PATH, body: { port }, signal }),
      )
      const others = validate(leasesSchema, reply).agents.filter(agent => agent.agentId !== id)
      listed.set(
        keyOf(hub),
        others.map(agent => ({ host: agent.host ?? hub.address.host, port: agent.port })),
      )
      contacts.replace([...listed.values()].flat(), 'registry')
    } catch {
      // The hub is down or does not trust this agent yet. The next turn tries again.
    }
  }

  const stopRenewing = every(clock, RENEW_EVERY_MS, () => {
    const present = hubs()
    for (const key of listed.keys()) if (!present.some(hub => keyOf(hub) === key)) listed.delete(key)
    for (const hub of present) void renew(hub)
  })
  const unsubscribe = table.changes.subscribe(() => {
    for (const hub of hubs()) if (!listed.has(keyOf(hub))) void renew(hub)
  })
  return () => {
    stopRenewing()
    unsubscribe()
  }
}
