import { isTrusted, type Trust } from '../../access/identity/trust.ts'
import { type Address, isLinkLocal, isLoopback } from '../../base/protocol/address.ts'
import {
  LEASE_MS,
  LEASE_PATH,
  leaseRequestSchema,
  type Leases,
  leasesSchema,
  MAX_LISTED,
} from '../mesh/api.ts'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Route, route } from '../../server/route.ts'

interface Lease extends Address {
  readonly agentId: string
  /** This is in steady time. */
  readonly expires: number
}

/** Lists agents' addresses for networks without multicast. It grants no trust: agents check each other. */
export class Registry {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #leases: Map<string, Lease>

  constructor({ store, timeline, trust }: { store: Store; timeline: Timeline; trust: Trust }) {
    this.#store = store
    this.#timeline = timeline
    this.#leases = new Map(store.all<Lease>('SELECT * FROM leases').map(lease => [lease.agentId, lease]))
    trust.changes.subscribe(() => {
      for (const id of this.#leases.keys()) {
        const known = trust.holderOf(id)
        if (!known || !isTrusted(trust.lastStandingOf(known))) this.release(id)
      }
    })
  }

  renew(agentId: string, { host, port }: Address): void {
    const lease = { agentId, host, port, expires: Math.round(this.#timeline.steady()) + LEASE_MS }
    this.#leases.set(agentId, lease)
    this.#store.defer(() =>
      this.#store.run('INSERT OR REPLACE INTO leases VALUES (:agentId, :host, :port, :expires)', lease),
    )
  }

  release(agentId: string): void {
    if (this.#leases.delete(agentId))
      this.#store.defer(() => this.#store.run('DELETE FROM leases WHERE agentId = ?', agentId))
  }

  list(): Leases {
    const now = this.#timeline.steady()
    for (const { agentId, expires } of this.#leases.values()) if (expires <= now) this.release(agentId)
    const leases = [...this.#leases.values()].filter(({ host }) => !isLinkLocal(host)).slice(0, MAX_LISTED)
    return {
      leaseMs: LEASE_MS,
      agents: leases.map(({ agentId, host, port }) => ({
        agentId,
        host: isLoopback(host) ? undefined : host,
        port,
      })),
    }
  }
}

export function registryRoutes(registry: Registry): Route[] {
  return [
    route({
      method: 'PUT',
      path: LEASE_PATH,
      summary: "Take or renew an agent's lease, and list the agents that hold one",
      access: 'caller',
      extensible: true,
      // Leases renew every few seconds, which would flood the audit log and use up a large fleet's limit.
      audited: true,
      unmetered: true,
      body: leaseRequestSchema,
      response: leasesSchema,
      handle: ({ caller, card, remoteHost, body }) => {
        if (caller.id !== `peer:${card?.id}` || !card) {
          throw new HerculesError(
            'FORBIDDEN',
            'Only an agent can hold a lease, over TLS with its own certificate.',
          )
        }
        registry.renew(card.id, { host: remoteHost, port: body.port })
        return registry.list()
      },
    }),
    route({
      method: 'GET',
      path: '/api/registry',
      summary: 'The agents that hold a lease',
      access: 'caller',
      response: leasesSchema,
      handle: () => registry.list(),
    }),
  ]
}
