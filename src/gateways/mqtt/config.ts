import { optional, section } from '../../profile/fields.ts'

export const mqttSection = { schema: optional(section({})) }
