import type { Host, Running } from '../../host/module.ts'
import { telegramSection } from './config.ts'
import type { Answerer } from './answerer.ts'
import { TelegramGateway } from './gateway.ts'

export interface Bot extends Running {
  /** Undefined until the part has started. */
  gateway(): TelegramGateway | undefined
}

export async function openBot({ records, approvals, audit, config }: Host, answerer: Answerer): Promise<Bot> {
  // Pending writes are flushed, so that this gateway reads the previous one's records.
  await records.store.flush()
  let gateway: TelegramGateway | undefined
  return {
    gateway: () => gateway,
    start() {
      const settings = config(telegramSection)
      gateway = settings && new TelegramGateway({ ...records, approvals, audit, answerer }, settings)
    },
    stop: () => gateway?.close(),
  }
}
