import { REMOTE } from '../../cli/command.ts'
import { agentPart, type Module } from '../../host/module.ts'

export const memoryOnAgent = agentPart({
  name: 'facts',
  reachesOutside: true,
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Facts that the owner has asked the agent to remember. */
export const memory: Module = {
  agent: [memoryOnAgent],
  commands: {
    facts: {
      usage: `[add TEXT | share ID | unshare ID | forget ID] ${REMOTE}`,
      summary: 'List what the agent remembers, or share a fact with trusted agents',
      load: () => import('./command.ts'),
    },
  },
}
