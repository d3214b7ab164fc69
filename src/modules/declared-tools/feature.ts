import type { Notice } from '../../base/notices.ts'
import type { ToolsConfig } from './config.ts'
import { DeclaredTools } from './tools.ts'
import type { AgentHost, Feature } from '../../host/feature.ts'

const NOTICE = 'tools:unusable'

export function declaredTools({ records, folder, isOwnSecret, profile, loaded }: AgentHost): Feature {
  const { clock, notices } = records
  const declared = new DeclaredTools({
    clock,
    isOwnSecret,
    searchPath: process.env.PATH ?? '/usr/bin',
    offLimits: () => [
      ...loaded().files.map(path => ({ path, what: 'the profile' })),
      ...(folder === undefined ? [] : [{ path: folder, what: 'the data folder' }]),
    ],
  })
  let current: ToolsConfig | undefined

  /** The owner hears of a tool that cannot run here at once, not from a model some day. */
  async function check(tools: ToolsConfig): Promise<void> {
    current = tools
    const troubles = await declared.troubles(tools)
    if (current !== tools) return
    if (troubles.length === 0) return notices.resolve(NOTICE)
    const message = `Some of the profile's tools are refused. ${troubles.join(' ')}`
    const notice: Notice = { key: NOTICE, severity: 'warning', message }
    notices.reword(notice)
    notices.raise(notice)
  }

  return {
    modelTools: context => declared.offeredTo(context, profile().tools),
    start: () => void check(profile().tools),
    configure: ({ tools }) => void check(tools),
    stop() {
      current = undefined
      declared.stop()
    },
  }
}
