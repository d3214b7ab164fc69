import type { Reading } from '../reading.ts'
import { SECOND } from '../../base/duration.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import { later, type NewGap } from './gap-writer.ts'
import type { ChannelInfo } from './records.ts'
import { durationText } from '../../base/texts.ts'
import { texts } from './texts.ts'

/** The corrections that keep a clock in time are smaller than this, and are not jumps. */
const LEAST_JUMP_MS = 2 * SECOND

interface Moment {
  readonly stamp: Stamp
  readonly monotonic: number
}

/** Follows one channel of the running profile, and finds the time for which it has no values. */
export class ChannelWatch {
  readonly channel: ChannelInfo
  /** The last event, or the moment the channel was first configured. */
  #heard: Moment
  /** Silence is not counted from before a reload, which may have changed how often the channel is read. */
  readonly #configured: Moment
  /** The gap that is open from the first failed read until a good one. */
  #trouble: NewGap | undefined

  constructor(channel: ChannelInfo, stamp: Stamp, monotonic: number, before?: ChannelWatch) {
    this.channel = channel
    this.#configured = { stamp, monotonic }
    this.#heard = before ? before.#heard : this.#configured
    this.#trouble = before && before.#trouble
  }

  /** Gives the gap that is open now. One failed read among good ones is not a gap. */
  hear(reading: Reading, now: Stamp, monotonic: number): NewGap | undefined {
    const jump = this.jump(now, monotonic)
    const gap = this.#follow(reading, now, monotonic)
    this.#heard = { stamp: now, monotonic }
    return gap ?? jump
  }

  /** The time that the clock has skipped since the last event, if a read would have fallen in it. */
  jump(now: Stamp, monotonic: number): NewGap | undefined {
    const { stamp, monotonic: then } = this.#heard
    const { every } = this.channel
    const skipped = now.at - stamp.at - (monotonic - then)
    // When a clock is first set, earlier times are corrected, so the jump leaves no gap.
    if (skipped <= Math.max(every, LEAST_JUMP_MS) || (stamp.era !== null && now.era === null))
      return undefined
    const detail = texts.clockJumped({ length: durationText(skipped) })
    return this.#trouble ?? { from: later(stamp, every), cause: 'clock-jumped', detail }
  }

  #follow(reading: Reading, now: Stamp, monotonic: number): NewGap | undefined {
    const { every, maxAge } = this.channel
    const last = this.#heard.monotonic > this.#configured.monotonic ? this.#heard : this.#configured
    const [trouble, silentMs] = [this.#trouble, monotonic - last.monotonic]
    const silent = silentMs > Math.max(maxAge, 2 * every)
    if (reading.status === 'ok') {
      this.#trouble = undefined
      if (!silent) return undefined
      const detail = texts.heldUp
      return trouble ?? { from: later(last.stamp, every), cause: 'agent-stopped', detail }
    }
    const missedReads = reading.status === 'stale' || silent
    const from = missedReads ? later(last.stamp, Math.min(every, silentMs)) : now
    this.#trouble ??= { from, cause: 'probe-failed', detail: reading.reason }
    return trouble || missedReads ? this.#trouble : undefined
  }
}
