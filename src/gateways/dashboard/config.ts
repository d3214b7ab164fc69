import { optional, section } from '../../profile/fields.ts'

export const dashboardSection = { schema: optional(section({})) }
