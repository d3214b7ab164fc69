import * as v from 'valibot'
import { must, optional, scalar, section, url } from '../../base/profile/fields.ts'
import type { NamedSection } from '../../base/profile/section.ts'
import { HerculesError } from '../../base/errors.ts'
import { texts } from './texts.ts'

const token = v.pipe(
  scalar('a bot token', value => {
    if (/^\d{1,20}:[\w-]{20,100}$/.test(value)) return value
    throw new HerculesError('BAD_SECRET', texts.notBotToken)
  }),
  v.metadata({ secret: true }),
)

const server = v.pipe(
  url(),
  must(value => !/[?#]|\/bot\d+:/.test(value), 'BAD_URL', texts.badServer),
)

const telegram = section({ token, url: optional(server, 'https://api.telegram.org') })

export type TelegramConfig = v.InferOutput<typeof telegram>

export const telegramSection: NamedSection<TelegramConfig | undefined> = {
  key: 'telegram',
  schema: optional(telegram),
}
