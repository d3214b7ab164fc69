import { HUB_PORT } from '../../base/protocol/manifest.ts'
import { FLEET_PATH, type FleetView, type MemberView } from './fleet/views.ts'
import { parse } from '../../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../../cli/client.ts'
import { table } from '../../cli/terminal.ts'

const NONE_LINKED = 'No agent has linked to this hub yet. GET /api/sync on an agent says why.'
const HEADINGS = ['AGENT', 'LINK', 'LAST CONTACT', 'VERSION', 'WAITING', 'LOST', 'REJECTED', 'ALERTS']

export async function main(args: string[]): Promise<number> {
  const { call, show } = remote(parse(args, REMOTE_OPTIONS, 0).values, HUB_PORT)
  return show(await call<FleetView>('GET', FLEET_PATH), ({ agents }) =>
    agents.length > 0 ? table([HEADINGS, ...agents.map(rowOf)]) : NONE_LINKED,
  )
}

function rowOf(agent: MemberView): string[] {
  const total = (counts: MemberView['lost']): string =>
    counts ? String(counts.samples + counts.records) : '?'
  const alerts = Object.entries(agent.alerts).flatMap(([severity, count]) =>
    count ? `${count} ${severity}` : [],
  )
  return [
    agent.agentId,
    agent.online ? 'up' : 'down',
    agent.lastContact.replace(/\.\d+/, ''),
    agent.version ?? '?',
    total(agent.waiting),
    total(agent.lost),
    String(agent.rejected),
    [...alerts, ...(agent.storageFailing ? ['cannot save'] : [])].join(', ') || 'none',
  ]
}
