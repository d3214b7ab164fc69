import { type SyncView, syncViewSchema } from './protocol/views.ts'
import { type Route, route } from '../../server/route.ts'

export function syncRoutes(view: () => SyncView): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/sync',
      summary: 'The link to the hub, what waits for it, and what was lost',
      access: 'read_logs',
      response: syncViewSchema,
      handle: view,
    }),
  ]
}
