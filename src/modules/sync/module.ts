import { configIn } from '../../base/profile/section.ts'
import { checkHub } from '../mesh/api.ts'
import { agentPart, type Module } from '../../host/module.ts'
import { hubSection } from './config.ts'
import { syncSchema } from './schema.ts'

export const syncOnAgent = agentPart({
  name: 'sync',
  reachesOutside: true,
  schemas: [syncSchema],
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Sends an agent's records to its hub, each exactly once. */
export const sync: Module = {
  section: hubSection,
  agent: [syncOnAgent],
  checks: async examination => ({
    hub: () => checkHub(examination, configIn(examination.profile, hubSection).url),
  }),
}
