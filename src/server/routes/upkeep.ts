import * as v from 'valibot'
import { HEALTH_PATH } from '../../base/protocol/manifest.ts'
import { type Route, route } from '../route.ts'
import type { Uses } from '../../base/services.ts'

interface UpkeepParts extends Uses<'store'> {
  readonly agentId: string
  readonly simulated: boolean
  /** Whether a part has not started, or the profile's latest edit is not in force. */
  readonly partlyRunning: () => boolean
}

export function upkeepRoutes({ agentId, simulated, store, partlyRunning }: UpkeepParts): Route[] {
  return [
    route({
      method: 'GET',
      path: HEALTH_PATH,
      summary:
        'Whether it is up; "degraded" while it cannot save, a part has not started, or its profile was refused',
      access: 'public',
      response: v.object({
        status: v.picklist(['ok', 'degraded']),
        agentId: v.string(),
        simulated: v.boolean(),
      }),
      handle: () => ({
        status: store.health.failing || partlyRunning() ? 'degraded' : 'ok',
        agentId,
        simulated,
      }),
    }),
    route({
      method: 'GET',
      path: '/api/storage',
      summary: 'Whether records are being saved, how many wait in memory and how many were lost',
      access: 'configure',
      handle: () => store.health,
    }),
  ]
}
