import { Reflector } from './reflector.ts'
import { reflectionSection } from './config.ts'
import { reflectionRoutes } from './routes.ts'
import { forwardingPart, type Mesh, meshPart, type Forwarder, type Peer } from '../mesh/api.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { gardenOnAgent } from '../garden/api.ts'
import { packagesOnAgent } from '../skill-packages/api.ts'
import { syncOnAgent } from '../sync/api.ts'

export async function open(host: AgentHost): Promise<Running> {
  const [{ packages }, garden] = [await host.need(packagesOnAgent), await host.need(gardenOnAgent)]
  const [{ mesh }, { delegate }] = [await host.need(meshPart), await host.need(forwardingPart)]
  const sync = await host.need(syncOnAgent)
  const { records, control, approvals, profile } = host
  const reflector = new Reflector({
    ...records,
    approvals,
    mesh,
    profile,
    history: control.history,
    sensors: control.sensors,
    packages,
    simulated: control.simulation !== undefined,
    config: () => host.config(reflectionSection),
    rules: () => control.rules.configs(),
    unlinked: () => unlinked(mesh, delegate),
    publishLesson: garden.publishLesson,
  })
  const { observer } = reflector
  host.answered.subscribe(answered => observer.answered(answered))
  host.actions.subscribe(action => observer.acted(action))
  records.notices.onsets.subscribe(key => observer.alerted(key))
  sync.reportActivity(async ({ granted, nameable }) => ({
    uses: granted ? (await import('./skill-use.ts')).usesIn(reflector.measurements, nameable) : [],
  }))
  approvals.handle('skill', (subject, decision, language) => reflector.decide(subject, decision, language))
  return {
    routes: reflectionRoutes(reflector),
    start: () => reflector.start(),
    stop: () => reflector.stop(),
  }
}

/** Lists online agents that cannot be asked yet, except rejected ones and any that claim another's id. */
function unlinked(mesh: Mesh, forwarder: Forwarder): Peer[] {
  const askable = forwarder.askable([])
  const rejected = mesh.access.trust.list().filter(({ state }) => state === 'rejected')
  return mesh.table
    .list()
    .filter(peer => peer.role === 'agent' && peer.online && !askable.includes(peer))
    .filter(peer => peer.trusted || peer.standing === 'stranger')
    .filter(peer => !rejected.some(({ fingerprint }) => fingerprint === peer.fingerprint))
}
