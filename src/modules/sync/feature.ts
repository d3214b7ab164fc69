import { checkOwnerKey } from '../../access/identity/key-strength.ts'
import { envelopeSchema } from '../../base/protocol/envelope.ts'
import type { AgentLinks, HubLink, PublicationReceiver, Publications } from './protocol/hub-link.ts'
import { ACTIVITY_METHOD, INTENT_METHOD } from './protocol/link.ts'
import type { SyncView } from './protocol/views.ts'
import { validate } from '../../base/protocol/validate.ts'
import { VERSION } from '../../base/package.ts'
import type { Schema } from '../../base/store/schema.ts'
import { chooseHub } from './link/choose-hub.ts'
import { type Dial, Uplink } from './link/uplink.ts'
import { publicationsIn } from './publications.ts'
import { Queue } from './queue.ts'
import { syncSchema } from './schema.ts'
import type { AgentHost, Feature } from '../../host/feature.ts'

/** After those of alerts, outputs and history, whose tables it watches. */
export const agentSyncSchemas: readonly Schema[] = [syncSchema]

export interface AgentSync extends Feature {
  readonly link: HubLink
  readonly publications: Publications
  readonly view: () => SyncView
  /** Tests pass a simulated network. */
  start(dial?: Dial): void
}

export interface HubSync extends Feature {
  readonly links: AgentLinks
  readonly publications: PublicationReceiver
}

export function agentSync(host: AgentHost): AgentSync {
  const { records, mesh, profile } = host
  const link = new Uplink({ ...records, mesh })
  const queue = new Queue({
    ...records,
    link,
    config: () => profile().hub,
    about: () => ({
      version: VERSION,
      name: profile().agent.name,
      timezone: profile().agent.timezone,
      simulated: host.control.simulation !== undefined,
    }),
  })
  link.handle(INTENT_METHOD, (params, { caller, deadline }) => {
    const envelope = validate(envelopeSchema, params)
    const timeoutMs = envelope.timeoutMs && Math.ceil(deadline - records.clock.monotonic())
    return host.agent().ask({ ...envelope, timeoutMs }, caller)
  })
  link.handle(ACTIVITY_METHOD, async (params, { caller }) => {
    const { reportActivity } = await import('./report-activity.ts')
    return reportActivity(params, caller, { ...records, audit: host.audit, agent: host.agent() })
  })
  const view = (): SyncView => ({
    hubId: queue.hubId ?? null,
    linked: link.hubId !== undefined,
    problem: link.problem ?? queue.problem,
    ...queue.state,
    maxWaiting: profile().hub.maxWaiting,
    rejected: queue.rejected,
  })
  return {
    link,
    view,
    publications: publicationsIn(records.store),
    routes: async () => (await import('./routes.ts')).syncRoutes(view),
    start(dial = () => dialHub(host, queue.hubId)) {
      const { apiKey } = profile().hub
      if (apiKey !== undefined) checkOwnerKey(apiKey, 'hub.apiKey')
      link.start(dial)
      queue.wake()
    },
    configure: () => queue.wake(),
    stop() {
      queue.stop()
      link.stop()
    },
  }
}

function dialHub({ mesh, profile }: AgentHost, lastHub: string | undefined): ReturnType<Dial> {
  if (!mesh.credentials.hasIdentity) return 'The identity or the mesh key cannot be used. See the alerts.'
  const { url, apiKey } = profile().hub
  const load = (): Promise<typeof import('./link/dial.ts')> => import('./link/dial.ts')
  if (url !== undefined && apiKey !== undefined)
    return load().then(({ dialWithKey }) => dialWithKey(mesh, url, apiKey))
  const target = chooseHub(mesh, url, lastHub)
  return typeof target === 'string' ? target : load().then(({ dialDirect }) => dialDirect(mesh, target))
}
