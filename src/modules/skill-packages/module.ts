import { REMOTE } from '../../cli/command.ts'
import { agentPart, type Module } from '../../host/module.ts'
import './problem-texts.ts'
import './texts.ts'

export const packagesOnAgent = agentPart({
  name: 'skills',
  reachesOutside: false,
  open: async host => (await import('./on-agent.ts')).open(host),
})

/** Skills that are kept as files, and can be tested, shared and rolled back. */
export const skillPackages: Module = {
  agent: [packagesOnAgent],
  commands: {
    skills: {
      usage: `[list | show NAME | new NAME [--prompt] | test NAME | export NAME [--out FILE]
  | import FILE [--device NEED=ID]... [--replace] | rollback NAME [VERSION] | remove NAME]
  ${REMOTE}`,
      summary: 'Write, test, share and roll back skill packages',
      load: () => import('./command.ts'),
    },
  },
}
