import type { Clock } from './clock.ts'
import type { Log } from './log.ts'
import type { Notices } from './notices.ts'
import type { Outbox } from './outbox/outbox.ts'
import type { Store } from './store/store.ts'
import type { Timeline } from './store/timeline.ts'

interface Services {
  readonly store: Store
  readonly timeline: Timeline
  readonly clock: Clock
  readonly log: Log
  readonly outbox: Outbox
  readonly notices: Notices
}

/** Those of the base's services that a class is built on, as in `Uses<'store' | 'clock'>`. */
export type Uses<Names extends keyof Services> = Pick<Services, Names>
