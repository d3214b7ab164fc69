import { meshPart } from '../mesh/api.ts'
import type { Host, Running } from '../../host/module.ts'
import { gardenOnHub } from '../garden/api.ts'
import { fleetOnHub } from '../hub/api.ts'
import { dashboardSection } from './config.ts'
import { openHubDashboard } from './hub-dashboard.ts'

export async function open(host: Host): Promise<Running> {
  const [{ fleet, links }, { garden }] = [await host.need(fleetOnHub), await host.need(gardenOnHub)]
  const { mesh } = await host.need(meshPart)
  return {
    hostNames: () => host.config(dashboardSection).hosts,
    routes: openHubDashboard({
      ...host,
      ...host.records,
      mesh,
      hubId: host.access.credentials.id,
      fleet,
      links,
      garden,
    }),
  }
}
