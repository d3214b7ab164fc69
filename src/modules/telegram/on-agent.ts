import type { AgentHost } from '../../host/module.ts'
import { OWNER } from '../../access/caller.ts'
import { type Bot, openBot } from './bot-part.ts'
import { texts } from './texts.ts'
import { word } from '../../base/messages.ts'

export function open(host: AgentHost): Promise<Bot> {
  const { agent, installation } = host
  return openBot(host, {
    sender() {
      const { profile, simulated } = installation()
      return { ...profile.agent, simulated }
    },
    help: texts.agentHelp,
    answer({ command = 'ask', text, language, put }) {
      const [status, alerts] = [texts.askStatus, texts.askAlerts].map(it => word(it, language))
      const sentence = new Map(Object.entries({ ask: text, status, alerts })).get(command)
      return sentence ? put(sentence, envelope => agent.ask(envelope, OWNER)) : undefined
    },
  })
}
