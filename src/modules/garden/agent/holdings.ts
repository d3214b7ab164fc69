import type { BaseParts } from './parts.ts'

export interface Holdings {
  readonly hasLessons: boolean
  readonly pendingProposals: readonly string[]
}

/** What can be known of a base without loading it. */
export function holdingsOf({ store, timeline }: Pick<BaseParts, 'store' | 'timeline'>): Holdings {
  const pending = "SELECT id FROM garden_proposals WHERE state = 'pending' AND expiresSteady > ?"
  return {
    hasLessons: store.get("SELECT 1 FROM garden_items WHERE kind = 'lesson' LIMIT 1") !== undefined,
    pendingProposals: store.all<{ id: string }>(pending, timeline.steady()).map(({ id }) => id),
  }
}
