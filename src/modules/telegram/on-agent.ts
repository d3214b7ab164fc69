import type { AgentHost } from '../../host/module.ts'
import { agentDesk } from './agent-desk.ts'
import { type Bot, openBot } from './bot-part.ts'

export function open(host: AgentHost): Promise<Bot> {
  return openBot(host, agentDesk(host))
}
