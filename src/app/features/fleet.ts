/** The hub's half of sync, apart from the agent's so that no agent loads it. */
import { fleetRoutes } from '../../gateways/http/fleet-routes.ts'
import { Fleet } from '../../hub/fleet/fleet.ts'
import { fleetSchema } from '../../hub/fleet/schema.ts'
import { Links } from '../../hub/links.ts'
import { relay } from '../../hub/relay.ts'
import type { Schema } from '../../store/schema.ts'
import type { Host } from '../feature.ts'
import type { HubSync } from './sync.ts'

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
