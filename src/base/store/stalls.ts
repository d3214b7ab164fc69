import { type Clock, within } from '../clock.ts'
import type { Sync } from './connection.ts'

const STALL_MS = 15_000
const STALLED = 'the card does not answer'

/** A sync that never returns becomes a failure. While it still holds its thread, no other is started. */
export function failingOnStall(sync: Sync, clock: Clock): Sync {
  let underWay = false
  return async fd => {
    if (underWay) throw new Error(STALLED)
    underWay = true
    const synced = sync(fd).finally(() => (underWay = false))
    await within(clock, STALL_MS, synced, STALLED)
  }
}
