import { declareTools, openToolset } from '../../assistant/toolsets/toolset.ts'
import { REMOTE } from '../../cli/command.ts'
import { agentPart, type Module } from '../../host/module.ts'
import { Facts } from './facts.ts'
import { declaration } from './meaning.ts'
import { memorySchema } from './schema.ts'
import './texts.ts'

export const memoryOnAgent = agentPart({
  name: 'memory',
  reachesOutside: false,
  // The module starts early because the clock may be set at any moment, and facts' times must follow.
  early: true,
  schemas: [memorySchema],
  async open({ records, eraseQuotes }) {
    const facts = new Facts(records, eraseQuotes)
    const { memoryTools } = await import('./toolset.ts')
    return { facts, toolset: () => openToolset(memoryTools, facts) }
  },
})

const sharing = agentPart({
  name: 'facts',
  reachesOutside: true,
  open: async host => (await import('./on-agent.ts')).open(host, (await host.need(memoryOnAgent)).facts),
})

/** Facts that the owner has asked the agent to remember. */
export const memory: Module = {
  tools: declareTools(declaration),
  agent: [memoryOnAgent, sharing],
  commands: {
    facts: {
      usage: `[add TEXT | share ID | unshare ID | forget ID] ${REMOTE}`,
      summary: 'List what the agent remembers, or share a fact with trusted agents',
      load: () => import('./command.ts'),
    },
  },
}
