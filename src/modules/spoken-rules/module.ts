import { declareTools } from '../../assistant/toolsets/toolset.ts'
import { REMOTE } from '../../cli/command.ts'
import { agentPart, type Module } from '../../host/module.ts'
import '../../assistant/rule-description/texts.ts'
import './texts.ts'

const onAgent = agentPart({
  name: 'spoken-rules',
  reachesOutside: false,
  early: true,
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Rules that are proposed in words, tried on the history and approved by the owner. */
export const spokenRules: Module = {
  tools: declareTools({ names: ['propose_rule', 'list_rules', 'remove_rule'] }),
  agent: [onAgent],
  commands: {
    rules: {
      usage: `[show ID | remove ID] ${REMOTE}`,
      summary: 'List the rules, or show or remove one that was proposed in words',
      load: () => import('./command.ts'),
    },
  },
}
