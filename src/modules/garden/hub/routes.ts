import * as v from 'valibot'
import { sliceOf } from '../../../base/slice.ts'
import { pageOf, paging } from '../../../server/paging.ts'
import { type Route, route } from '../../../server/route.ts'
import type { Survey } from '../../hub/api.ts'
import { askerOf } from '../protocol/asker.ts'
import type { Listed } from '../protocol/item.ts'
import type { HubGarden } from './garden.ts'
import type { Lessons, Proposals } from './views.ts'

const MAX_QUERY_LENGTH = 2000

/** The lists that a hub's dashboard shows of the garden. */
export function listRoutes(garden: HubGarden, survey: Survey): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/lessons',
      summary: 'The shared lessons and skills: the newest, or those that match "query"',
      access: 'see_dashboard',
      query: v.object({
        query: v.optional(v.pipe(v.string(), v.maxLength(MAX_QUERY_LENGTH)), ''),
        kind: v.optional(v.picklist(['lesson', 'skill'])),
        ...paging(100, 100),
      }),
      handle: async (call): Promise<Lessons> => {
        const { query, kind, limit } = call.query
        const asker = askerOf(call.caller)
        const first = (of: 'lesson' | 'skill'): Listed[] =>
          garden.browse(of, query, asker, { limit }).map(({ item }) => item)
        const { items, next } = await pageOf(call, slice =>
          garden.browse(kind ?? 'lesson', query, asker, slice),
        )
        if (kind === 'skill') return { lessons: [], skills: items, next }
        return { lessons: items, skills: kind ? [] : first('skill'), next }
      },
    }),
    route({
      method: 'GET',
      path: '/api/proposals',
      summary: 'What this hub has offered to agents, and what became of it',
      access: 'see_dashboard',
      query: v.object(paging(200, 200)),
      handle: async (call): Promise<Proposals> => {
        const findings = await survey.recent()
        const { items, next } = await pageOf(call, slice => sliceOf(garden.offers(findings), slice))
        return { proposals: items, next, ...findings.gaps }
      },
    }),
  ]
}
