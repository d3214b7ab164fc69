/** What an agent has yet to send to its hub. Both ends and the browser show it. */
import * as v from 'valibot'

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const counts = v.object({ samples: count, records: count })

export const backlogSchema = v.object({
  waiting: counts,
  lost: counts,
  /** The agent cannot save, and sends only what it has saved. */
  storageFailing: v.boolean(),
})

export type Backlog = v.InferOutput<typeof backlogSchema>
