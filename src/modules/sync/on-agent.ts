import { setImmediate as nextTurn } from 'node:timers/promises'
import * as v from 'valibot'
import { capabilityNames } from '../../assistant/toolsets/index.ts'
import { addressOf } from '../../base/protocol/address.ts'
import { HUB_PORT } from '../../base/protocol/manifest.ts'
import { type Mesh, meshPart } from '../mesh/api.ts'
import { checkOwnerKey } from '../../access/identity/key-strength.ts'
import { envelopeSchema } from '../../base/protocol/envelope.ts'
import { ACTIVITY_METHOD, INTENT_METHOD } from './protocol/link.ts'
import { route } from '../../server/route.ts'
import { backlogSchema } from '../../base/protocol/backlog.ts'
import { validate } from '../../base/protocol/validate.ts'
import { VERSION } from '../../base/package.ts'
import { type ActivitySource, auditedActivity } from './activity.ts'
import { activityRequestSchema } from './protocol/activity.ts'
import { chooseHub } from './link/choose-hub.ts'
import { type Dial, Uplink } from './link/uplink.ts'
import { type Publications, publicationsIn } from './publications.ts'
import { namesIn } from './names.ts'
import { Sender } from './sender.ts'
import { hubSection } from './config.ts'
import type { AgentHost, Running } from '../../host/module.ts'

const syncViewSchema = v.object({
  /** The hub that has this agent's records. */
  hubId: v.nullable(v.string()),
  linked: v.boolean(),
  problem: v.optional(v.string()),
  ...backlogSchema.entries,
  maxWaiting: v.number(),
  rejected: v.number(),
})

export type SyncView = v.InferOutput<typeof syncViewSchema>

export interface AgentSync extends Running {
  readonly link: Uplink
  readonly publications: Publications
  readonly view: () => SyncView
  /** Adds to what the hub is told when it asks what this agent has been doing. */
  readonly reportActivity: (source: ActivitySource) => void
  /** Tests pass a simulated network. */
  start(dial?: Dial): void
}

export async function open(host: AgentHost): Promise<AgentSync> {
  const { records, profile } = host
  const { mesh } = await host.need(meshPart)
  const { url, apiKey } = host.config(hubSection)
  // A hub behind a proxy shows the proxy's certificate, and is no peer.
  if (url !== undefined && apiKey === undefined) mesh.include(addressOf(url, HUB_PORT))
  const link = new Uplink({ ...records, mesh })
  const sender = new Sender({
    ...records,
    link,
    config: () => host.config(hubSection),
    about: () => ({
      version: VERSION,
      name: profile().agent.name,
      timezone: profile().agent.timezone,
      simulated: host.control.simulation !== undefined,
      ...namesIn(profile(), host.config(hubSection)),
    }),
  })
  link.handle(INTENT_METHOD, (params, { caller, deadline }) => {
    const envelope = validate(envelopeSchema, params)
    const timeoutMs = envelope.timeoutMs && Math.ceil(deadline - records.clock.monotonic())
    return host.agent.ask({ ...envelope, timeoutMs }, caller)
  })
  const sources: ActivitySource[] = []
  link.handle(ACTIVITY_METHOD, async (params, { caller }) => {
    const { traceId } = validate(activityRequestSchema, params)
    const shared = host.agent.manifest('http://agent').capabilities.map(({ name }) => name)
    const nameable = [...capabilityNames(), ...shared]
    const audited = await auditedActivity({ ...host, ...records, capabilities: nameable }, caller, traceId)
    for (const source of sources) Object.assign(audited, await source({ granted: audited.granted, nameable }))
    return audited
  })
  const view = (): SyncView => ({
    hubId: sender.hubId ?? null,
    linked: link.hubId !== undefined,
    problem: link.problem ?? sender.problem,
    ...sender.state,
    maxWaiting: host.config(hubSection).maxWaiting,
    rejected: sender.rejected,
  })
  return {
    link,
    view,
    reportActivity: source => sources.push(source),
    publications: publicationsIn(records.store),
    routes: [
      route({
        method: 'GET',
        path: '/api/sync',
        summary: 'The link to the hub, what waits for it, and what was lost',
        access: 'read_logs',
        response: syncViewSchema,
        handle: view,
      }),
    ],
    start(dial = () => dialHub(host, mesh, sender.hubId)) {
      if (apiKey !== undefined) checkOwnerKey(apiKey, 'hub.apiKey')
      link.start(dial)
      sender.wake()
    },
    configure: () => sender.wake(),
    async stop() {
      // The gaps that the stop has just opened go out first, so the hub can tell a stop from a failure.
      if (link.hubId !== undefined) await records.store.flush().then(() => nextTurn())
      sender.stop()
      link.stop()
    },
  }
}

function dialHub({ access, config }: AgentHost, mesh: Mesh, lastHub: string | undefined): ReturnType<Dial> {
  if (!access.credentials.hasIdentity) return 'The identity or the mesh key cannot be used. See the alerts.'
  const { url, apiKey } = config(hubSection)
  const load = (): Promise<typeof import('./link/dial.ts')> => import('./link/dial.ts')
  if (url !== undefined && apiKey !== undefined)
    return load().then(({ dialWithKey }) => dialWithKey(access, url, apiKey))
  const target = chooseHub(mesh, url, lastHub)
  return typeof target === 'string' ? target : load().then(({ dialDirect }) => dialDirect(access, target))
}
