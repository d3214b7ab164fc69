import type { Registry } from './registry.ts'
import { LEASE_PATH, leaseRequestSchema, leasesSchema } from '../mesh/api.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Route, route } from '../../server/route.ts'

export function registryRoutes(registry: Registry): Route[] {
  return [
    route({
      method: 'PUT',
      path: LEASE_PATH,
      summary: "Take or renew an agent's lease, and list the agents that hold one",
      access: 'caller',
      extensible: true,
      // Renewed every few seconds, it would drown the audit log, and a large fleet's share of requests.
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
