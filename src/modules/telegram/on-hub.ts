import type { Alerts } from '../../control/alerts/alerts.ts'
import { OWNER } from '../../access/caller.ts'
import type { Host } from '../../host/module.ts'
import { fleetOnHub, type MemberView, type Roster } from '../hub/api.ts'
import type { AgentConfig } from '../../base/profile/profile.ts'
import { formatLocal } from '../../base/local-format.ts'
import { type Bot, openBot } from './bot-part.ts'
import { joined } from '../../base/texts.ts'
import { nameText } from '../../control/alerts/couriers.ts'
import { texts } from './texts.ts'
import { type Text, unpackText } from '../../base/messages.ts'

const ALERTS_OF_ONE_AGENT = 10

export async function open(host: Host): Promise<Bot> {
  const { fleet, relay } = await host.need(fleetOnHub)
  const { roster } = fleet
  const config = host.profile().agent
  return openBot(host, {
    sender: () => ({ ...config, simulated: false }),
    help: texts.hubHelp,
    answer({ command = 'ask', text, put }) {
      if (command === 'status') return fleetState(roster, config)
      if (command === 'alerts') return raisedAlerts(roster, host.records.notices, config)
      const [, name = '', sentence] = /^([^\s:,]+)[\s:,]+(\S.*)$/s.exec(text) ?? []
      const agent = roster.list().find(({ agentId }) => agentId.toLowerCase() === name.toLowerCase())
      if (command !== 'ask' || !agent || !sentence) return undefined
      return put(sentence, envelope => relay(agent.agentId, envelope, OWNER))
    },
  })
}

function fleetState(roster: Roster, config: AgentConfig): Text {
  const lines = roster.list().map(member => {
    const { online, lastContact, alerts } = member
    const count = alerts.critical + alerts.warning + alerts.info
    const time = formatLocal(Date.parse(lastContact), config.timezone)
    const state = online ? texts.online : texts.silentSince({ time })
    return about(member, count > 0 ? joined([state, texts.alertCount({ count })], ', ') : state)
  })
  return lines.length > 0 ? joined(lines, '\n') : texts.noAgents
}

function raisedAlerts(roster: Roster, notices: Alerts, config: AgentConfig): Text {
  const own = notices.active().map(({ text }) => joined([config.name, text], ': '))
  const theirs = roster
    .list()
    .flatMap(member =>
      roster
        .alerts(member.agentId, 'raised', { limit: ALERTS_OF_ONE_AGENT })
        .map(({ item }) => about(member, unpackText(item.message, item.text))),
    )
  return own.length + theirs.length > 0 ? joined([...own, ...theirs], '\n') : texts.noAlerts
}

function about({ agentId, simulated = false }: MemberView, text: Text): Text {
  return joined([nameText({ name: agentId, simulated }), text], ': ')
}
