import { SECOND } from '../../base/duration.ts'
import type { Host, Running } from '../../host/module.ts'
import { fleetOnHub } from '../hub/api.ts'
import { openDashboard } from './dashboard.ts'

/** Agents do not announce their activity, so pages are told to fetch it again this often. */
const ACTIVITY_EVERY_MS = 10 * SECOND

export async function open(host: Host): Promise<Running> {
  const { fleet, links } = await host.need(fleetOnHub)
  const watches = {
    fleet: { events: [links.opened, links.closed, fleet.changes] },
    activity: { state: () => Math.floor(host.records.clock.monotonic() / ACTIVITY_EVERY_MS) },
  }
  return openDashboard(host, watches, () => ({ role: 'hub', simulated: false }))
}
