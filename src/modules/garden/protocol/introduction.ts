import * as v from 'valibot'
import { listUpTo, textUpTo } from './item.ts'
import { MAX_INTERESTS } from './link.ts'

/** What an agent tells its hub about itself: parts of its public manifest, and its `garden` section. */
export const introductionSchema = v.object({
  name: textUpTo(200),
  description: textUpTo(1000),
  capabilities: listUpTo(textUpTo(128), 500),
  /** The names of its devices, and whatever else the owner listed. */
  interests: listUpTo(textUpTo(200), MAX_INTERESTS),
  /** Blocked modes are left out. */
  allowed_modes: listUpTo(textUpTo(32), 16),
})

export type Introduction = v.InferOutput<typeof introductionSchema>
