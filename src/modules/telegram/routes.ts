import { type Route, route } from '../../server/route.ts'
import type { TelegramGateway } from './gateway.ts'
import { TELEGRAM_PATH } from './views.ts'

export function telegramRoutes(gateway: () => Promise<TelegramGateway>): Route[] {
  return [
    route({
      method: 'GET',
      path: TELEGRAM_PATH,
      summary: 'The Telegram bot and its paired chats',
      access: 'manage_access',
      handle: async () => (await gateway()).view(),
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
