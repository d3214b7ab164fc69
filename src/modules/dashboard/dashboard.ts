import type { Host, Running } from '../../host/module.ts'
import { meshPart } from '../mesh/api.ts'
import { dashboardSection } from './config.ts'
import type { About, AgentAbout, HubAbout } from './views.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { packagePath, VERSION } from '../../base/package.ts'
import { keyIn } from '../../server/request.ts'
import { type Route, route, Sent } from '../../server/route.ts'
import { ChangeFeed, type Watches } from './changes.ts'
import { pageRoutes } from './page-routes.ts'
import { sessionRoutes } from './session-routes.ts'
import { Sessions } from './sessions.ts'

/** `x-accel-buffering` asks nginx not to buffer the events. */
const EVENT_STREAM = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' }

export type RoleAbout =
  | Pick<AgentAbout, 'role' | 'simulated' | 'hasModel' | 'builtInSkills' | 'channels' | 'outputs'>
  | Pick<HubAbout, 'role' | 'simulated'>

/** Opens what an agent's and a hub's dashboards share, and makes a session's token count as a key. */
export async function openDashboard(
  host: Host,
  watches: Watches,
  about: () => RoleAbout,
  ownRoutes: Route[] = [],
): Promise<Running> {
  const { records, access, approvals, audit, profile } = host
  const { clock, notices } = records
  const { mesh } = await host.need(meshPart)
  const changes = new ChangeFeed(records, {
    alerts: { events: [notices.events], state: () => notices.active() },
    approvals: { events: [approvals.changes], state: () => approvals.list().map(({ id }) => id) },
    peers: { events: [mesh.table.changes, access.trust.changes] },
    ...watches,
    about: { ...watches.about, state: () => [clock.synchronised(), watches.about?.state?.()] },
  })
  const sessions = new Sessions({ ...records, keys: access.keys })
  access.authenticator.honour(sessions)
  const routes = [
    ...pageRoutes(packagePath('dist/web')),
    ...sessionRoutes({ clock, audit, sessions, authenticator: access.authenticator }),
    route({
      method: 'GET',
      path: '/api/about',
      summary: "What this is, its time, and an agent's devices with their names and limits",
      access: 'see_dashboard',
      handle: (): About => ({
        id: access.credentials.id,
        name: profile().agent.name,
        version: VERSION,
        timezone: profile().agent.timezone,
        now: isoTime(clock.now()),
        clockSynced: clock.synchronised(),
        ...about(),
      }),
    }),
    route({
      method: 'GET',
      path: '/api/events',
      summary: 'Server-sent events that name what has changed',
      access: 'see_dashboard',
      handle: ({ headers, hungUp }) => {
        const key = keyIn(headers) ?? ''
        const allowed = (): boolean => !sessions.isToken(key) || sessions.isLive(key)
        return new Sent(200, changes.listen(hungUp(), allowed), EVENT_STREAM)
      },
    }),
  ]
  return { hostNames: () => host.config(dashboardSection).hosts, routes: [...routes, ...ownRoutes] }
}
