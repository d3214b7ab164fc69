import type { AgentHost } from '../../host/module.ts'
import { OWNER } from '../../access/caller.ts'
import type { Desk } from './desk.ts'
import { PHRASES } from './phrases.ts'

export function agentDesk({ agent, installation }: AgentHost): Desk {
  return {
    sender() {
      const { profile, simulated } = installation()
      return { ...profile.agent, simulated }
    },
    help: language => PHRASES[language].agentHelp,
    answer({ command = 'ask', text, language, put }) {
      const { status, alerts } = PHRASES[language].sentences
      const sentence = new Map(Object.entries({ ask: text, status, alerts })).get(command)
      return sentence ? put(sentence, envelope => agent.ask(envelope, OWNER)) : undefined
    },
  }
}
