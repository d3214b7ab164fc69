import * as v from 'valibot'
import { optional, scalar, section, url } from '../../base/profile/fields.ts'
import type { NamedSection } from '../../base/profile/section.ts'
import { HerculesError } from '../../base/errors.ts'

const token = v.pipe(
  scalar('a bot token', value => {
    if (/^\d{1,20}:[\w-]{20,100}$/.test(value)) return value
    throw new HerculesError(
      'BAD_SECRET',
      'This is not a bot token. Copy all of it from @BotFather: digits, a colon, then about 35 characters.',
    )
  }),
  v.metadata({ secret: true }),
)

const server = v.pipe(
  url(),
  v.check(
    value => !/[?#]|\/bot\d+:/.test(value),
    "Write only the server's address, as in http://127.0.0.1:8081. The token goes in token. [BAD_URL]",
  ),
)

const telegram = section({ token, url: optional(server, 'https://api.telegram.org') })

export type TelegramConfig = v.InferOutput<typeof telegram>

export const telegramSection: NamedSection<TelegramConfig | undefined> = {
  key: 'telegram',
  schema: optional(telegram),
}
