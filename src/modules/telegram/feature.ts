import { isDeepStrictEqual } from 'node:util'
import type { TelegramConfig } from './config.ts'
import type { Desk } from './desk.ts'
import type { TelegramGateway } from './gateway.ts'
import { telegramSchema } from './schema.ts'
import { OWNER } from '../../access/caller.ts'
import { HerculesError } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { AgentHost, Feature, Host, HubHost } from '../../host/feature.ts'

export const telegramSchemas: readonly Schema[] = [telegramSchema]

export function agentTelegram(host: AgentHost): Feature {
  return telegram(host, async () => {
    const { agentDesk } = await import('./agent-desk.ts')
    return agentDesk(host.agent())
  })
}

export function hubTelegram(host: HubHost): Feature {
  return telegram(host, async () => {
    const [{ hubDesk }, { relay }] = await Promise.all([import('./hub-desk.ts'), import('../hub/relay.ts')])
    const { notices, log } = host.records
    return hubDesk({
      config: host.profile().agent,
      roster: host.fleet.roster,
      notices,
      relay: (agentId, envelope) => relay({ ...host, log }, agentId, envelope, OWNER),
    })
  })
}

/** The gateway loads only once the device is online and its profile has a token. */
function telegram({ records, approvals, audit, profile }: Host, loadDesk: () => Promise<Desk>): Feature {
  const { notices, store } = records
  let running: { gateway: TelegramGateway; config: TelegramConfig } | undefined
  let online = false
  const queue = new SerialQueue()

  async function open(): Promise<void> {
    if (!online || running) return
    if (!profile().telegram) return withdraw()
    const loading = import('./gateway.ts')
    // The last gateway's records must be there for this one to read.
    const [{ TelegramGateway }, desk] = await Promise.all([loading, loadDesk(), store.flush()])
    const config = profile().telegram
    if (online && config)
      running = { gateway: new TelegramGateway({ ...records, approvals, audit, desk }, config), config }
  }

  function close(): void {
    running?.gateway.close()
    running = undefined
  }

  function withdraw(): void {
    notices.deliverTo(new Map())
    for (const { key } of notices.active()) if (key.startsWith('telegram:')) notices.withdraw(key)
  }

  function follow(): Promise<void> {
    if (!isDeepStrictEqual(profile().telegram, running?.config)) close()
    return queue.run(open)
  }

  async function gateway(): Promise<TelegramGateway> {
    await queue.finished()
    if (running) return running.gateway
    const fix = 'Add "telegram: { token: … }" to the profile, with a token from @BotFather.'
    throw new HerculesError('NOT_FOUND', `Telegram is not set up. ${fix}`)
  }

  return {
    routes: async () => (await import('./routes.ts')).telegramRoutes(gateway),
    start() {
      online = true
      return follow()
    },
    configure: follow,
    stop() {
      online = false
      close()
    },
  }
}
