import { REMOTE } from '../../cli/command.ts'
import { agentPart, hubPart, type Module, type Part } from '../../host/module.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { configIn } from '../../base/profile/section.ts'
import { telegramSection } from './config.ts'
import { telegramSchema } from './schema.ts'
import './texts.ts'

const bot = {
  name: 'telegram',
  reachesOutside: true,
  schemas: [telegramSchema],
  settings: (profile: BaseProfile) => configIn(profile, telegramSection),
}

const botOnAgent = agentPart({
  ...bot,
  open: async host => (await import('./on-agent.ts')).open(host),
})
const botOnHub = hubPart({ ...bot, open: async host => (await import('./on-hub.ts')).open(host) })

/** These routes exist even without a bot, so that they can say how to set one up. */
const pairing = (itsBot: typeof botOnAgent): Part => ({
  name: 'telegram-pairing',
  reachesOutside: true,
  open: async host => (await import('./pairing-part.ts')).open(host, () => host.need(itsBot)),
})

/** A bot that answers, alerts and asks for approvals in paired chats. */
export const telegram: Module = {
  section: telegramSection,
  alertDestination: profile => bot.settings(profile) && 'Telegram, once a chat is paired',
  agent: [botOnAgent, pairing(botOnAgent)],
  hub: [botOnHub, pairing(botOnHub)],
  commands: {
    telegram: {
      usage: `[pair | unpair CHAT] ${REMOTE}`,
      summary: 'List the paired Telegram chats, or pair or unpair one',
      load: () => import('./command.ts'),
    },
  },
}
