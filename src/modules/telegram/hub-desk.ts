import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Roster } from '../hub/fleet/roster.ts'
import type { AgentConfig } from '../../base/profile/profile.ts'
import type { Envelope, Reply } from '../../base/protocol/envelope.ts'
import type { MemberView } from '../sync/protocol/views.ts'
import type { Language } from '../../base/language.ts'
import { formatLocal } from '../../base/local-format.ts'
import type { Desk } from './desk.ts'
import { PHRASES } from './phrases.ts'

const ALERTS_OF_ONE_AGENT = 10

export interface HubDeskParts {
  readonly config: AgentConfig
  readonly roster: Roster
  readonly notices: Alerts
  readonly relay: (agentId: string, envelope: Envelope) => Promise<Reply>
}

export function hubDesk(parts: HubDeskParts): Desk {
  return {
    sender: () => ({ ...parts.config, simulated: false }),
    help: language => PHRASES[language].hubHelp,
    answer({ command = 'ask', text, language, put }) {
      if (command === 'status') return fleetState(parts, language)
      if (command === 'alerts') return raisedAlerts(parts, language)
      const [, name = '', sentence] = /^([^\s:,]+)[\s:,]+(\S.*)$/s.exec(text) ?? []
      const agent = parts.roster.list().find(({ agentId }) => agentId.toLowerCase() === name.toLowerCase())
      if (command !== 'ask' || !agent || !sentence) return undefined
      return put(sentence, envelope => parts.relay(agent.agentId, envelope))
    },
  }
}

function fleetState({ roster, config }: HubDeskParts, language: Language): string {
  const phrases = PHRASES[language]
  const lines = roster.list().map(member => {
    const { online, lastContact, alerts } = member
    const count = alerts.critical + alerts.warning + alerts.info
    const since = formatLocal(Date.parse(lastContact), config.timezone)
    const state = online ? phrases.online : phrases.silentSince(since)
    return `${nameOf(member, language)}: ${state}${count > 0 ? `, ${phrases.alertCount(count)}` : ''}`
  })
  return lines.join('\n') || phrases.noAgents
}

function raisedAlerts({ roster, notices, config }: HubDeskParts, language: Language): string {
  const own = notices.active().map(({ message }) => `${config.name}: ${message}`)
  const theirs = roster
    .list()
    .flatMap(member =>
      roster
        .alerts(member.agentId, 'raised', { limit: ALERTS_OF_ONE_AGENT })
        .map(({ item }) => `${nameOf(member, language)}: ${item.message}`),
    )
  return [...own, ...theirs].join('\n') || PHRASES[language].noAlerts
}

function nameOf({ agentId, simulated }: MemberView, language: Language): string {
  return agentId + (simulated ? PHRASES[language].simulated : '')
}
