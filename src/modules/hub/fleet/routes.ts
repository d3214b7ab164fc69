import * as v from 'valibot'
import { channelsIn } from './channels.ts'
import type { Fleet } from './fleet.ts'
import type { Caller } from '../../../access/caller.ts'
import { type Envelope, envelopeSchema, type Reply, replySchema } from '../../../base/protocol/envelope.ts'
import type { SyncedAlert } from '../../sync/api.ts'
import { FLEET_PATH, fleetViewSchema } from './views.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import type { Clock } from '../../../base/clock.ts'
import { traceIdIn } from '../../../base/trace-id.ts'
import { alertView } from '../../../assistant/toolsets/alerts/tools.ts'
import { failureOf } from '../../../server/errors.ts'
import { chartRoute, samplesRoute } from '../../../server/routes/history.ts'
import { HerculesError } from '../../../base/errors.ts'
import { INTENT_PATH } from '../../../base/protocol/manifest.ts'
import { pageOf, paging } from '../../../server/paging.ts'
import { type Route, route, Sent } from '../../../server/route.ts'
import { unpackText, word } from '../../../base/messages.ts'

const AGENT_PATH = `${FLEET_PATH}/:agentId`
const MOST_ALERTS = 1000
/** A request that was not delivered certainly did not run, but one with no reply may have. */
const UNREACHED: Readonly<Record<string, number>> = { NOT_DELIVERED: 503, NO_REPLY: 504 }
const ASK_AN_AGENT = `This is a hub, which has no devices and answers no sentences. Ask an agent: give its address as --url, open it under Fleet on the hub's dashboard, or POST to ${FLEET_PATH}/AGENT/intent.`

export interface FleetParts {
  readonly fleet: Fleet
  readonly clock: Clock
  readonly relay: (agentId: string, envelope: Envelope, caller: Caller) => Promise<Reply>
}

export function fleetRoutes({ fleet, clock, relay }: FleetParts): Route[] {
  const { roster } = fleet
  return [
    ...misdirectedRoutes(),
    route({
      method: 'GET',
      path: FLEET_PATH,
      summary: "Every agent's last contact, version, queue, losses and raised alerts",
      access: 'read_logs',
      response: fleetViewSchema,
      handle: () => ({ agents: roster.list() }),
    }),
    route({
      method: 'GET',
      path: AGENT_PATH,
      summary: 'One agent, with its channels and why items of its were rejected',
      access: 'read_logs',
      handle: ({ param }) => {
        const id = param('agentId')
        const { channels = [], outputs } = roster.about(id)
        return { ...roster.member(id), channels: channelsIn(fleet.logOf(id).history, channels), outputs }
      },
    }),
    route({
      method: 'DELETE',
      path: AGENT_PATH,
      summary: "Delete an agent's records and publications; it comes back unless its trust is revoked",
      access: 'manage_access',
      handle: async ({ param }) => {
        await fleet.remove(param('agentId'))
        return { removed: true }
      },
    }),
    samplesRoute({ path: `${AGENT_PATH}/history/:channel`, access: 'read_logs' }, async param =>
      fleet.logOf(param('agentId')),
    ),
    chartRoute(
      { path: `${AGENT_PATH}/history/:channel/chart`, access: 'read_logs' },
      clock,
      async param => fleet.logOf(param('agentId')).history,
    ),
    route({
      method: 'GET',
      path: `${AGENT_PATH}/alerts`,
      summary: "An agent's raised alerts, and past ones",
      access: 'read_logs',
      query: v.object(paging(MOST_ALERTS, 50)),
      handle: async call => {
        const agentId = call.param('agentId')
        const view = (alert: SyncedAlert): object =>
          alertView({ ...alert, text: unpackText(alert.message, alert.text) }, call.language)
        const raised = roster.alerts(agentId, 'raised', { limit: MOST_ALERTS }).map(({ item }) => view(item))
        const { items, next } = await pageOf(call, slice => roster.alerts(agentId, 'past', slice))
        return { alerts: raised.reverse(), past: items.map(view), next }
      },
    }),
    route({
      method: 'GET',
      path: `${AGENT_PATH}/actions`,
      summary: "An agent's actions and refusals, newest first",
      access: 'read_logs',
      query: v.object({ ...paging(1000, 100), output: v.optional(v.string()) }),
      handle: async call => {
        const { param, query } = call
        const { items, next } = await pageOf(call, slice =>
          roster.actions(param('agentId'), slice, query.output),
        )
        const actions = items.map(({ at, era, why, whyText, ...action }) => ({
          ...action,
          why: why && word(unpackText(why, whyText), call.language),
          at: isoTime(at),
          clockSynced: era === null,
        }))
        return { actions, next }
      },
    }),
    route({
      method: 'POST',
      path: `${AGENT_PATH}/intent`,
      summary: 'Ask or command an agent over its link; 503 if that was not delivered, 504 if no reply came',
      access: 'caller',
      extensible: true,
      body: envelopeSchema,
      response: replySchema,
      handle: ({ param, body, caller, headers, language }) =>
        relay(
          param('agentId'),
          { ...body, traceId: body.traceId ?? traceIdIn(headers.traceparent) },
          caller,
        ).catch((thrown: unknown) => {
          const { error } = failureOf(thrown, undefined, language)
          const status = Object.hasOwn(UNREACHED, error.code) && UNREACHED[error.code]
          if (status) return new Sent(status, { error })
          throw thrown
        }),
    }),
  ]
}

/** These routes tell a client that mistakes the hub for an agent where to ask instead. */
function misdirectedRoutes(): Route[] {
  return [INTENT_PATH, '/api/mesh/fan-out'].map(path => ({
    method: 'POST',
    path,
    summary: 'Only an agent answers this; the error says how to reach one',
    access: 'caller',
    handle() {
      throw new HerculesError('NOT_FOUND', ASK_AN_AGENT)
    },
  }))
}
