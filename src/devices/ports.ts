/** What other services may do with devices. The guard and the channels implement these. */
import type { Subscribable } from '../runtime/topic.ts'
import type { Action, Cause, Command, OutputState } from './action.ts'
import type { Measurement, Reading, ReadingEvent } from './reading.ts'

export interface Readings {
  readonly events: Subscribable<ReadingEvent>
  reading(channel: string): Reading
  /** The last good value while it is within `maxAge`, even if a read has failed since. */
  usable(channel: string): Measurement | undefined
}

export interface Switches {
  /** Every action and refusal, at the moment it happens, those of the guard's own timers included. */
  readonly actions: Subscribable<Action>
  state(output: string): OutputState
  /** A move to safe happens before this returns. The promise waits for the record, and a refusal resolves it. */
  set(command: Command, cause: Cause): Promise<Action>
  /** The refusal that `set` would give now, without logging one. */
  wouldRefuse(command: Command): Pick<Action, 'code' | 'retryInMs' | 'blockedBy'> | undefined
}
