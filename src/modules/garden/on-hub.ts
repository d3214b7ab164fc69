import type { Host } from '../../host/module.ts'
import { fleetOnHub } from '../hub/api.ts'
import type { Proxying } from './folder-part.ts'
import { Garden } from './hub/garden.ts'
import { THE_OWNER } from './protocol/asker.ts'
import { HUB_METHODS } from './protocol/methods.ts'
import { gardenRoutes } from './routes.ts'

export interface HubGarden extends Proxying {
  readonly garden: Garden
}

export async function open({ records, access, modelFor, need }: Host): Promise<HubGarden> {
  const { links, fleet } = await need(fleetOnHub)
  const garden = new Garden({ ...records, links, hubId: access.credentials.id, modelFor })
  garden.listen(fleet.records, records.log)
  return {
    garden,
    routes: gardenRoutes('hub', HUB_METHODS, (...call) => garden.call(...call)),
    ask: request => garden.proxy.query(request, THE_OWNER),
  }
}
