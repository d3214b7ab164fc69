export const TELEGRAM_PATH = '/api/telegram'

interface ChatView {
  readonly id: number
  readonly name: string
  readonly group: boolean
  /** Who paired it. */
  readonly user: number
  /** How many alerts have not been delivered. `error` says why. */
  readonly waiting: number
  readonly error: string | undefined
}

export interface TelegramView {
  readonly bot: string | undefined
  /** Why messages are not being read. */
  readonly problem: string | undefined
  readonly chats: readonly ChatView[]
}

export interface Invitation {
  readonly bot: string
  readonly code: string
  readonly link: string
  readonly groupLink: string
  readonly expiresInSeconds: number
}
