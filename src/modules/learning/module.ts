import { agentPart, type Module } from '../../host/module.ts'
import { learningSchema } from './schema.ts'
import './texts.ts'

const onAgent = agentPart({
  name: 'learning',
  reachesOutside: false,
  schemas: [learningSchema],
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Proposes a skill for what the model has solved in the same way several times. */
export const learning: Module = { agent: [onAgent] }
