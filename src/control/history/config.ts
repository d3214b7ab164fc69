import type * as v from 'valibot'
import {
  duration,
  type Field,
  optional,
  readNumber,
  reject,
  scalar,
  section,
} from '../../base/profile/fields.ts'
import type { Section } from '../../base/profile/section.ts'
import { HOUR } from '../../base/duration.ts'
import { fieldTexts } from '../../base/profile/field-texts.ts'

const MEGABYTE = 1e6

function size(): Field<number> {
  return scalar('a size such as 500MB', text => {
    const [, amount = '', prefix = ''] = /^([\d.,]{1,12})\s*([mgмг])(?:i?b|б)?$/i.exec(text) ?? []
    const bytes = readNumber(amount) * MEGABYTE * (/[gг]/i.test(prefix) ? 1000 : 1)
    return bytes >= MEGABYTE ? Math.round(bytes) : reject(text, fieldTexts.size, 'BAD_SIZE')
  })
}

const schema = optional(
  section({
    /** How long every sample is kept, in ms. */
    keep: optional(duration({ min: HOUR }), '30d'),
    /** How long hourly roll-ups and gaps are kept, in ms. They are never deleted before their samples. */
    keepRollups: optional(duration({ min: HOUR }), '5y'),
    /** The bytes that samples may take. Past this, the oldest go before their time. */
    maxSize: optional(size(), '2GB'),
  }),
  {},
)

export type HistoryConfig = v.InferOutput<typeof schema>

export const historySection: Section<HistoryConfig> = { schema }
