import { REMOTE } from '../../cli/command.ts'
import { agentPart, type Module } from '../../host/module.ts'
import { reflectionSection } from './config.ts'
import { reflectionSchema } from './schema.ts'
import './texts.ts'

const reflectionOnAgent = agentPart({
  name: 'reflection',
  reachesOutside: true,
  schemas: [reflectionSchema],
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Looks back each day at what went well and badly, and proposes remedies. */
export const reflection: Module = {
  section: reflectionSection,
  agent: [reflectionOnAgent],
  commands: {
    reflect: {
      usage: REMOTE,
      summary: 'Show what went well and badly lately, and what to do about it',
      load: () => import('./command.ts'),
    },
    feedback: {
      usage: `good | bad [TRACE_ID] ${REMOTE}`,
      summary: 'Mark an answer as good or bad; by default, your last',
      load: () => import('./feedback-command.ts'),
    },
  },
}
