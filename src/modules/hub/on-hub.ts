import { meshPart } from '../mesh/api.ts'
import type { Host, Running } from '../../host/module.ts'
import { hubSection } from '../sync/api.ts'
import { acceptLinks } from './accept-links.ts'
import { Fleet } from './fleet/fleet.ts'
import { fleetRoutes } from './fleet/routes.ts'
import { Links } from './links.ts'
import { Registry } from './registry.ts'
import { registryRoutes } from './registry-routes.ts'
import { relay } from './relay.ts'

export interface HubFleet extends Running {
  readonly fleet: Fleet
  readonly links: Links
}

export async function open({ records, access, audit, config, need }: Host): Promise<HubFleet> {
  const { mesh } = await need(meshPart)
  const links = new Links({ ...records, mesh })
  const fleet = new Fleet({ ...records, ...config(hubSection), links })
  // An agent can link as soon as the listener is open, which is before the parts start.
  fleet.start()
  return {
    fleet,
    links,
    routes: [
      ...registryRoutes(new Registry({ ...records, trust: access.trust })),
      ...fleetRoutes({
        fleet,
        clock: records.clock,
        relay: (...request) => relay({ access, links, audit, log: records.log }, ...request),
      }),
    ],
    serve: ({ server }) => acceptLinks(server, access.credentials.id, links),
    stop() {
      links.stop()
      fleet.stop()
    },
  }
}
