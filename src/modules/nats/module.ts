import { configIn } from '../../base/profile/section.ts'
import { agentPart, type Module } from '../../host/module.ts'
import { meshSection } from '../mesh/api.ts'
import './texts.ts'

const transport = agentPart({
  name: 'nats',
  reachesOutside: true,
  settings: (profile, address) => address && configIn(profile, meshSection).nats,
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Finds and asks other agents through a NATS server. */
export const nats: Module = { agent: [transport] }
