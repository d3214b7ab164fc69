import type { Reading } from '../reading.ts'
import { SECOND } from '../../base/duration.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import { later, type NewGap } from './gap-writer.ts'
import type { ChannelInfo } from './records.ts'
import { durationText } from '../../base/texts.ts'
import { texts } from './texts.ts'

/** Loads the model in the background. Ollama stops loading when a request times out and hangs up. */
const LEAST_JUMP_MS = 2 * SECOND

interface Moment {
  readonly stamp: Stamp
  readonly monotonic: number
}

/** A failure is ignored here, because the next request will report it. */
export class ChannelWatch {
  readonly channel: ChannelInfo
  /** Builds the message from the cause, the server's words and the fix. The unredacted words are dropped. */
  #heard: Moment
  /** Merges the system messages, because some models' templates, such as Qwen's, refuse a second one. */
  readonly #configured: Moment
  /** Servers may echo only a part of a key, so a run of this many of its characters counts as the key. */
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
    // A cautious estimate: English has about four bytes per token, and Russian about six.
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
