import { HerculesError } from '../../base/errors.ts'
import type { Host, Running } from '../../host/module.ts'
import type { Bot } from './bot-part.ts'
import { telegramSection } from './config.ts'
import type { TelegramGateway } from './gateway.ts'
import { telegramRoutes } from './routes.ts'

export function open({ records: { notices }, config }: Host, bot: () => Promise<Bot>): Running {
  async function gateway(): Promise<TelegramGateway> {
    const running = config(telegramSection) && (await bot()).gateway()
    if (running) return running
    const fix = 'Add "telegram: { token: … }" to the profile, with a token from @BotFather.'
    throw new HerculesError('NOT_FOUND', `Telegram is not set up. ${fix}`)
  }

  /** The bot may have been taken out of the profile while the agent was off. */
  function clearUpWithoutBot(): void {
    if (config(telegramSection)) return
    notices.deliverTo(new Map())
    for (const { key } of notices.active()) if (key.startsWith('telegram:')) notices.withdraw(key)
  }

  return { routes: telegramRoutes(gateway), start: clearUpWithoutBot, configure: clearUpWithoutBot }
}
