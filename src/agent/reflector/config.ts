import type * as v from 'valibot'
import { optional, section } from '../../profile/fields.ts'
import type { Section } from '../../profile/section.ts'

const schema = optional(section({}), {})

export const reflectionSection: Section<v.InferOutput<typeof schema>> = { schema }
