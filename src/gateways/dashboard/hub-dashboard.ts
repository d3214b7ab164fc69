import * as v from 'valibot'
import type { Garden } from '../../hub/garden/garden.ts'
import { proposalsIn } from '../../hub/survey/proposals.ts'
import { Survey, type SurveyParts } from '../../hub/survey/survey.ts'
import { traceIn, tracesIn } from '../../hub/survey/traces.ts'
import { skillUseIn, trafficIn } from '../../hub/survey/traffic.ts'
import { askerOf } from '../../protocol/garden/asker.ts'
import { traceSchema } from '../../protocol/trace.ts'
import { SECOND } from '../../runtime/duration.ts'
import { count, type Route, route } from '../http/route.ts'
import { type DashboardParts, openDashboard } from './dashboard.ts'

/** Agents do not announce their activity, so a page is reminded to ask. */
const ACTIVITY_EVERY_MS = 10 * SECOND

export interface HubDashboardParts extends DashboardParts, SurveyParts {
  readonly garden: () => Promise<Garden>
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
      access: 'logs',
      handle: async () =>
        trafficIn(await survey.recent(), profile().agent.name, id => mesh.table.trusted(id)?.online ?? false),
    }),
    route({
      method: 'GET',
      path: '/api/traces',
      summary: "The fleet's latest requests, without their words",
      access: 'logs',
      query: v.object({ limit: count(200, 50) }),
      handle: async ({ query }) => tracesIn(await survey.recent(), query.limit),
    }),
    route({
      method: 'GET',
      path: '/api/traces/:id',
      summary: "A request's whole path, without its words",
      access: 'logs',
      response: traceSchema,
      handle: async ({ param }) => traceIn(await survey.ofTrace(param('id')), param('id')),
    }),
    route({
      method: 'GET',
      path: '/api/skill-use',
      summary: 'How often each agent used each skill, and its model, in the last week',
      access: 'logs',
      handle: async () => skillUseIn(await survey.recent()),
    }),
    route({
      method: 'GET',
      path: '/api/lessons',
      summary: 'The shared lessons and skills: the newest, or those that match "query"',
      access: 'owner',
      query: v.object({ query: v.optional(v.string(), ''), limit: count(100, 100) }),
      handle: async ({ query, caller }) => {
        const search = async (method: string): Promise<object> =>
          (await garden()).call(method, query, askerOf(caller, undefined))
        return { ...(await search('search_lessons')), ...(await search('list_shared_skills')) }
      },
    }),
    route({
      method: 'GET',
      path: '/api/proposals',
      summary: 'What this hub has offered to agents, and what became of it',
      access: 'owner',
      handle: async () => proposalsIn(await survey.recent(), parts),
    }),
  ]
}
