import { HerculesError } from '../../base/errors.ts'
import type { Host, Running } from '../../host/module.ts'
import type { Bot } from './bot-part.ts'
import { telegramSection } from './config.ts'
import type { TelegramGateway } from './gateway.ts'
import { type Route, route } from '../../server/route.ts'
import { texts } from './texts.ts'
import { TELEGRAM_PATH } from './views.ts'

export function open({ records: { notices }, config }: Host, bot: () => Promise<Bot>): Running {
  async function gateway(): Promise<TelegramGateway> {
    const running = config(telegramSection) && (await bot()).gateway()
    if (running) return running
    throw new HerculesError('NOT_FOUND', texts.notSetUp)
  }

  /** The bot may have been taken out of the profile while the agent was off. */
  function clearUpWithoutBot(): void {
    if (config(telegramSection)) return
    notices.deliverTo(new Map())
    for (const { key } of notices.active()) if (key.startsWith('telegram:')) notices.withdraw(key)
  }

  return { routes: telegramRoutes(gateway), start: clearUpWithoutBot, configure: clearUpWithoutBot }
}

function telegramRoutes(gateway: () => Promise<TelegramGateway>): Route[] {
  return [
    route({
      method: 'GET',
      path: TELEGRAM_PATH,
      summary: 'The Telegram bot and its paired chats',
      access: 'manage_access',
      handle: async ({ language }) => (await gateway()).view(language),
    }),
    route({
      method: 'POST',
      path: `${TELEGRAM_PATH}/pairing`,
      summary: "A one-time code that gives a Telegram chat the owner's rights",
      access: 'manage_access',
      handle: async () => (await gateway()).invite(),
    }),
    route({
      method: 'DELETE',
      path: `${TELEGRAM_PATH}/chats/:id`,
      summary: 'Unpair a Telegram chat',
      access: 'manage_access',
      async handle({ param }) {
        await (await gateway()).unpair(param('id'))
        return { unpaired: Number(param('id')) }
      },
    }),
  ]
}
