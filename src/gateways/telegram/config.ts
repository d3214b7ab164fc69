import { optional, section } from '../../profile/fields.ts'

export const telegramSection = { schema: optional(section({})) }
