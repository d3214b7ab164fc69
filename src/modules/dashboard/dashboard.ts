import type { Access } from '../../access/access.ts'
import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Approvals } from '../../access/approvals.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Mesh } from '../mesh/api.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { About, AgentAbout, HubAbout } from './views.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { packagePath, VERSION } from '../../base/package.ts'
import type { Uses } from '../../base/services.ts'
import { keyIn } from '../../server/request.ts'
import { type Route, route, Sent } from '../../server/route.ts'
import { Changes, type Watches } from './changes.ts'
import { pageRoutes } from './page-routes.ts'
import { sessionRoutes } from './session-routes.ts'
import { Sessions } from './sessions.ts'

/** The second asks nginx not to hold events back. */
const EVENT_STREAM = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' }

type RoleAbout =
  | Pick<AgentAbout, 'role' | 'simulated' | 'hasModel' | 'builtInSkills' | 'channels' | 'outputs'>
  | Pick<HubAbout, 'role' | 'simulated'>

export interface DashboardParts extends Uses<'store' | 'timeline' | 'clock' | 'log'> {
  readonly access: Access
  readonly mesh: Mesh
  readonly audit: AuditLog
  readonly approvals: Approvals
  readonly notices: Pick<Alerts, 'active' | 'events'>
  readonly profile: () => BaseProfile
}

/** What an agent's and a hub's dashboards share. From here on a session counts as a key. */
export function openDashboard(parts: DashboardParts, watches: Watches, about: () => RoleAbout): Route[] {
  const { clock, access, mesh, approvals, notices, profile } = parts
  const changes = new Changes(parts, {
    alerts: { events: [notices.events], state: () => notices.active() },
    approvals: { events: [approvals.changes], state: () => approvals.list().map(({ id }) => id) },
    peers: { events: [mesh.table.changes, access.trust.changes] },
    ...watches,
    about: { ...watches.about, state: () => [clock.synchronised(), watches.about?.state?.()] },
  })
  const sessions = new Sessions({ ...parts, keys: access.keys })
  access.authenticator.honour(sessions)
  return [
    ...pageRoutes(packagePath('dist/web')),
    ...sessionRoutes({ ...parts, sessions, authenticator: access.authenticator }),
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
}
