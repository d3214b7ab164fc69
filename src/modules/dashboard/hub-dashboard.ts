import * as v from 'valibot'
import type { Garden } from '../garden/hub/garden.ts'
import { proposalsIn } from '../hub/survey/proposals.ts'
import { Survey, type SurveyParts } from '../hub/survey/survey.ts'
import { traceIn, tracesIn } from '../hub/survey/traces.ts'
import { skillUseIn, trafficIn } from '../hub/survey/traffic.ts'
import type { Lessons, Proposals, Traces } from './views.ts'
import { askerOf } from '../garden/protocol/asker.ts'
import type { Listed } from '../garden/protocol/item.ts'
import { traceSchema } from '../../base/protocol/trace.ts'
import { SECOND } from '../../base/duration.ts'
import { sliceOf } from '../../base/slice.ts'
import { pageOf, paging } from '../../server/paging.ts'
import { type Route, route } from '../../server/route.ts'
import { type DashboardParts, openDashboard } from './dashboard.ts'

/** Agents do not announce their activity, so a page is reminded to ask. */
const ACTIVITY_EVERY_MS = 10 * SECOND
const MAX_QUERY_LENGTH = 2000

export interface HubDashboardParts extends DashboardParts, SurveyParts {
  readonly garden: Garden
}

export function openHubDashboard(parts: HubDashboardParts): Route[] {
  const { fleet, clock, links, mesh, profile, garden } = parts
  const survey = new Survey(parts)
  const watches = {
    fleet: { events: [links.opened, links.closed, fleet.changes] },
    activity: { state: () => Math.floor(clock.monotonic() / ACTIVITY_EVERY_MS) },
  }
  return [
    ...openDashboard(parts, watches, () => ({ role: 'hub', simulated: false })),
    route({
      method: 'GET',
      path: '/api/traffic',
      summary: 'Who talked to whom in the last day: counts, failures and the last time',
      access: 'read_logs',
      handle: async () =>
        trafficIn(await survey.recent(), profile().agent.name, id => mesh.table.trusted(id)?.online ?? false),
    }),
    route({
      method: 'GET',
      path: '/api/traces',
      summary: "The fleet's latest requests, without their words",
      access: 'read_logs',
      query: v.object(paging(200, 50)),
      handle: async (call): Promise<Traces> => {
        const findings = await survey.recent()
        const { items, next } = await pageOf(call, slice => sliceOf(tracesIn(findings), slice))
        return { traces: items, next, ...findings.gaps }
      },
    }),
    route({
      method: 'GET',
      path: '/api/traces/:id',
      summary: "A request's whole path, without its words",
      access: 'read_logs',
      response: traceSchema,
      handle: async ({ param }) => traceIn(await survey.ofTrace(param('id')), param('id')),
    }),
    route({
      method: 'GET',
      path: '/api/skill-use',
      summary: 'How often each agent used each skill, and its model, in the last week',
      access: 'read_logs',
      handle: async () => skillUseIn(await survey.recent()),
    }),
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
        const asker = askerOf(call.caller, undefined)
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
        const { items, next } = await pageOf(call, slice => sliceOf(proposalsIn(findings, parts), slice))
        return { proposals: items, next, ...findings.gaps }
      },
    }),
  ]
}
