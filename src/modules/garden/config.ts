import type * as v from 'valibot'
import { choice, duration, id, integer, list, optional, section, text } from '../../base/profile/fields.ts'
import type { NamedSection } from '../../base/profile/section.ts'
import { PROXY_MODES, type ProxyMode, RAW_LOG_ACCESS } from './protocol/link.ts'
import { MINUTE } from '../../base/duration.ts'

const modes = list(choice([...PROXY_MODES, RAW_LOG_ACCESS]))

const schema = optional(
  section({
    allowed_modes: optional(modes, ['search-only', 'ask-base']),
    blocked_modes: optional(modes, []),
    /** Words for the digest, beside the names of the devices. */
    interests: optional(list(text()), []),
    digestEvery: optional(duration({ min: MINUTE }), '24h'),
    proposalsPerDigest: optional(integer({ min: 0, max: 10 }), 3),
    /** Agents whose offers need no approval here, if they ask for none and can switch nothing. */
    autoAccept: optional(list(id()), []),
    /** Where requests are dropped as files. A relative path is in the data folder. */
    folder: optional(text({ maxLength: 1000 })),
  }),
  {},
)

export type GardenConfig = v.InferOutput<typeof schema>

export const gardenSection: NamedSection<GardenConfig> = { key: 'garden', schema }

export function grantedModes({ allowed_modes, blocked_modes }: GardenConfig): ProxyMode[] {
  return PROXY_MODES.filter(mode => allowed_modes.includes(mode) && !blocked_modes.includes(mode))
}
