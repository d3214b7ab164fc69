import { agentPart, type Module } from '../../host/module.ts'
import { configIn } from '../../base/profile/section.ts'
import { toolsSection } from './config.ts'
import './texts.ts'

const onAgent = agentPart({
  name: 'tools',
  reachesOutside: true,
  settings: profile => Object.keys(configIn(profile, toolsSection)).length > 0 || undefined,
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Commands, requests and files that the profile offers to a model. */
export const declaredTools: Module = {
  section: toolsSection,
  agent: [onAgent],
}
