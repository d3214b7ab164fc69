import { meshPart } from '../mesh/api.ts'
import type { Host, Running } from '../../host/module.ts'
import { hubSection } from '../sync/api.ts'
import { acceptLinks } from './accept-links.ts'
import { Fleet } from './fleet/fleet.ts'
import { type FleetParts, fleetRoutes } from './fleet/routes.ts'
import { Links } from './links.ts'
import { Registry, registryRoutes } from './registry.ts'
import { relay } from './relay.ts'
import { surveyRoutes } from './survey/routes.ts'
import { Survey } from './survey/survey.ts'

export interface HubFleet extends Running {
  readonly fleet: Fleet
  readonly links: Links
  readonly survey: Survey
  readonly relay: FleetParts['relay']
}

export async function open({ records, access, audit, profile, config, need }: Host): Promise<HubFleet> {
  const { mesh } = await need(meshPart)
  const links = new Links({ ...records, mesh })
  const fleet = new Fleet({
    ...records,
    ...config(hubSection),
    links,
    timezone: () => profile().agent.timezone,
  })
  const survey = new Survey({ ...records, hubId: access.credentials.id, fleet, links, audit })
  const relayed: HubFleet['relay'] = (...request) => relay({ ...records, access, links, audit }, ...request)
  const isOnline = (id: string): boolean => mesh.table.trusted(id)?.online ?? false
  // An agent can link as soon as the listener is open, which is before the parts start.
  fleet.start()
  return {
    fleet,
    links,
    survey,
    relay: relayed,
    routes: [
      ...registryRoutes(new Registry({ ...records, trust: access.trust })),
      ...fleetRoutes({ fleet, clock: records.clock, relay: relayed }),
      ...surveyRoutes(survey, () => profile().agent.name, isOnline),
    ],
    serve: ({ server }) => acceptLinks(server, access.credentials.id, links),
    stop() {
      links.stop()
      fleet.stop()
    },
  }
}
