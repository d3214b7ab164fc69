import { type Clock, within } from '../clock.ts'
import type { Sync } from './connection.ts'
import { HerculesError } from '../errors.ts'
import { texts } from './texts.ts'

const STALL_MS = 15_000

/** A sync that never returns becomes a failure. While it still holds its thread, no other is started. */
export function failingOnStall(sync: Sync, clock: Clock): Sync {
  let underWay = false
  return async fd => {
    if (underWay) throw new HerculesError('TIMEOUT', texts.stalled)
    underWay = true
    const synced = sync(fd).finally(() => (underWay = false))
    await within(clock, STALL_MS, synced, texts.stalled)
  }
}
