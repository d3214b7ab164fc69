import { OWNER } from '../../access/caller.ts'
import type { Host } from '../../host/module.ts'
import { fleetOnHub } from '../hub/api.ts'
import { type Bot, openBot } from './bot-part.ts'
import { hubDesk } from './hub-desk.ts'

export async function open(host: Host): Promise<Bot> {
  const { fleet, relay } = await host.need(fleetOnHub)
  const { notices } = host.records
  return openBot(
    host,
    hubDesk({
      config: host.profile().agent,
      roster: fleet.roster,
      notices,
      relay: (agentId, envelope) => relay(agentId, envelope, OWNER),
    }),
  )
}
