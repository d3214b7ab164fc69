import type * as v from 'valibot'
import { nodeAddress } from '../mesh/config.ts'
import { optional, secret, section } from '../profile/fields.ts'
import type { Section } from '../profile/section.ts'

const schema = optional(section({ url: optional(nodeAddress), apiKey: optional(secret()) }), {})

export type HubConfig = v.InferOutput<typeof schema>

export const hubSection: Section<HubConfig> = { schema }
