import * as v from 'valibot'
import { traceSchema } from '../../../base/protocol/trace.ts'
import { sliceOf } from '../../../base/slice.ts'
import { pageOf, paging } from '../../../server/paging.ts'
import { type Route, route } from '../../../server/route.ts'
import type { Survey } from './survey.ts'
import { traceIn, tracesIn } from './traces.ts'
import { skillUseIn, trafficIn } from './traffic.ts'
import type { Traces } from './views.ts'

export function surveyRoutes(
  survey: Survey,
  hubName: () => string,
  isOnline: (peerId: string) => boolean,
): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/traffic',
      summary: 'Who talked to whom in the last day: counts, failures and the last time',
      access: 'read_logs',
      handle: async () => trafficIn(await survey.recent(), hubName(), isOnline),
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
  ]
}
