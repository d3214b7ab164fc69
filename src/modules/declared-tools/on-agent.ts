import type { Notice } from '../../base/notices.ts'
import { type ToolsConfig, toolsSection } from './config.ts'
import { DeclaredTools } from './tools.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { texts } from './texts.ts'
import { joined } from '../../base/texts.ts'

const NOTICE = 'tools:unusable'

export function open({ records, folder, isOwnSecret, config, loaded }: AgentHost): Running {
  const { clock, notices } = records
  const declared = new DeclaredTools({
    clock,
    isOwnSecret,
    searchPath: process.env.PATH ?? '/usr/bin',
    offLimits: () => [
      ...loaded().files.map(path => ({ path, what: texts.profile })),
      ...(folder === undefined ? [] : [{ path: folder, what: texts.dataFolder }]),
    ],
  })
  let current: ToolsConfig | undefined

  /** Alerts the owner at once to a tool that cannot run here, rather than when a model first calls it. */
  async function check(tools: ToolsConfig): Promise<void> {
    current = tools
    const troubles = await declared.troubles(tools)
    if (current !== tools) return
    if (troubles.length === 0) return notices.resolve(NOTICE)
    const message = joined([texts.refused, ...troubles])
    const notice: Notice = { key: NOTICE, severity: 'warning', message }
    notices.reword(notice)
    notices.raise(notice)
  }

  return {
    modelTools: context => declared.offeredTo(context, config(toolsSection)),
    start: () => void check(config(toolsSection)),
    configure: () => void check(config(toolsSection)),
    stop({ removed }) {
      if (removed) notices.withdraw(NOTICE)
      current = undefined
      declared.stop()
    },
  }
}
