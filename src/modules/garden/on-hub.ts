import type { Host } from '../../host/module.ts'
import { fleetOnHub } from '../hub/api.ts'
import type { Proxying } from './request-folder.ts'
import { HubGarden } from './hub/garden.ts'
import { listRoutes } from './hub/routes.ts'
import { THE_OWNER } from './protocol/asker.ts'
import { type CallMethod, HUB_METHODS } from './protocol/methods.ts'
import { gardenRoutes } from './routes.ts'

export interface GardenOnHub extends Proxying {
  readonly call: CallMethod
}

export async function open({ records, access, modelFor, need }: Host): Promise<GardenOnHub> {
  const { links, fleet, survey } = await need(fleetOnHub)
  const garden = new HubGarden({ ...records, links, hubId: access.credentials.id, modelFor })
  garden.listen(fleet.records, survey)
  const call: CallMethod = (...request) => garden.call(...request)
  return {
    call,
    routes: [...gardenRoutes('hub', HUB_METHODS, call), ...listRoutes(garden, survey)],
    ask: request => garden.queries.query(request, THE_OWNER),
  }
}
