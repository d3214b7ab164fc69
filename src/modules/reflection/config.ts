import type * as v from 'valibot'
import { choice, duration, flag, optional, section } from '../../base/profile/fields.ts'
import type { NamedSection } from '../../base/profile/section.ts'
import { HOUR, SECOND } from '../../base/duration.ts'

const schema = optional(
  section({
    daily: optional(flag(), true),
    /** A rule that starts again within this time has started too soon. */
    chatterWithin: optional(duration({ min: SECOND, max: HOUR }), '10m'),
    /** Who may see the lessons that the reflector drafts. */
    lessons: optional(choice(['none', 'private', 'hub', 'public']), 'private'),
  }),
  {},
)

export type ReflectionConfig = v.InferOutput<typeof schema>

export const reflectionSection: NamedSection<ReflectionConfig> = { key: 'reflection', schema }
