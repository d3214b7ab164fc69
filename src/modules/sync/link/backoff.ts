import { Backoff } from '../../../base/backoff.ts'

const FIRST_WAIT_MS = 1000
const LONGEST_WAIT_MS = 30_000

/** How an agent waits for a hub that is away, or that cannot take its records. */
export function hubBackoff(): Backoff {
  return new Backoff(FIRST_WAIT_MS, LONGEST_WAIT_MS)
}
