import { Reflector } from './reflector.ts'
import { reflectionSchema } from './schema.ts'
import type { Peer } from '../mesh/peers/peer-table.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { AgentHost, Feature } from '../../host/feature.ts'
import type { AgentGarden } from '../garden/feature.ts'
import type { SkillPackages } from '../skill-packages/feature.ts'

export const reflectionSchemas: readonly Schema[] = [reflectionSchema]

export function reflection(host: AgentHost, packages: SkillPackages, garden: AgentGarden): Feature {
  const { records, control, approvals, mesh, profile } = host
  const reflector = new Reflector({
    ...records,
    approvals,
    mesh,
    profile,
    history: control.history,
    sensors: control.sensors,
    catalogue: packages.installed,
    simulated: control.simulation !== undefined,
    library: () => packages.library(),
    config: () => profile().reflection,
    rules: () => control.rules.configs(),
    unlinked: () => unlinked(host),
    publishLesson: async markdown => (await garden.base()).publisher.publishLesson(markdown),
  })
  const { observer } = reflector
  host.answered.subscribe(answered => observer.answered(answered))
  control.actionLog.events.subscribe(action => observer.acted(action))
  records.notices.onsets.subscribe(key => observer.alerted(key))
  approvals.handle('skill', (subject, decision) => reflector.decide(subject, decision))
  return {
    routes: async () => (await import('./routes.ts')).reflectionRoutes(reflector),
    start: () => reflector.start(),
    stop: () => reflector.stop(),
  }
}

/** Not those that the owner has turned away, nor any that claims another's id. */
function unlinked({ mesh, neighbours }: AgentHost): Peer[] {
  const askable = neighbours.askable([])
  const rejected = mesh.trust.list().filter(({ state }) => state === 'rejected')
  return mesh.table
    .list()
    .filter(peer => peer.role === 'agent' && peer.online && !askable.includes(peer))
    .filter(peer => peer.trusted || peer.standing === 'stranger')
    .filter(peer => !rejected.some(({ fingerprint }) => fingerprint === peer.fingerprint))
}
