/** The hub's half of sync, apart from the agent's so that no agent loads it. */
import { fleetRoutes } from './fleet/routes.ts'
import { Fleet } from './fleet/fleet.ts'
import { fleetSchema } from './fleet/schema.ts'
import { Links } from './links.ts'
import { relay } from './relay.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { Host } from '../../host/feature.ts'
import type { HubSync } from '../sync/feature.ts'

export const hubSyncSchemas: readonly Schema[] = [fleetSchema]

export interface HubFleet extends HubSync {
  readonly fleet: Fleet
  readonly links: Links
}

export function hubSync({ records, mesh, audit, profile }: Host): HubFleet {
  const links = new Links({ ...records, mesh })
  const fleet = new Fleet({ ...records, ...profile().hub, links })
  // An agent can link as soon as the listener is open, which is before features start.
  fleet.start()
  return {
    fleet,
    links,
    publications: fleet.records,
    routes: async () =>
      fleetRoutes({
        fleet,
        clock: records.clock,
        relay: (...request) => relay({ mesh, links, audit, log: records.log }, ...request),
      }),
    stop() {
      links.stop()
      fleet.stop()
    },
  }
}
