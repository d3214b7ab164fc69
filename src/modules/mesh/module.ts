import { REMOTE } from '../../cli/command.ts'
import { type Module } from '../../host/module.ts'
import { meshSection } from './config.ts'

/** Finds other agents, and passes sentences to them. */
export const mesh: Module = {
  section: meshSection,
  commands: {
    peers: {
      usage: `[approve ID FINGERPRINT | revoke ID | forget ID | explain TEXT] ${REMOTE}`,
      summary: 'List the other agents, trust or revoke one, or see where a sentence would go',
      load: () => import('./peers-command.ts'),
    },
    discover: {
      usage: '[--host ADDR] [--wait DURATION] [--json]',
      summary: 'List the agents on the LAN',
      load: () => import('./discover-command.ts'),
    },
    trace: {
      usage: `ID ${REMOTE}`,
      summary: "Show a request's whole path through the mesh",
      load: () => import('./trace-command.ts'),
    },
  },
}
