import type { ChannelConfig } from '../../base/profile/profile.ts'
import { MINUTE } from '../../base/duration.ts'
import type { SavedValues } from '../rules/saved.ts'
import { shown, type WatchContext, type Watcher } from './context.ts'
import { texts } from '../texts.ts'
import { deviceText, durationText } from '../../base/texts.ts'

/** A healthy channel changes sooner than this, so nothing is ever written for it. */
const SAVE_EVERY_MS = 5 * MINUTE

export interface Stillness {
  readonly value: number
  /** How long the value was seen to stay the same. Time with no readings does not count. */
  readonly ms: number
}

interface StuckOptions extends WatchContext {
  readonly channel: ChannelConfig
  readonly stuckAfter: number
  readonly maxAge: number
  readonly saved: SavedValues<Stillness>
}

/** Alerts when a value that ought to move has not changed at all. */
export class StuckWatcher implements Watcher {
  readonly id: string
  readonly keys: readonly [string]
  readonly #options: StuckOptions
  #still: Stillness | undefined
  #takenAt: number | undefined

  constructor(options: StuckOptions) {
    this.id = options.channel.id
    this.keys = [`stuck:${this.id}`]
    this.#options = options
    this.#still = options.saved.get(this.id)
  }

  take(value: number): void {
    const { channel, stuckAfter, maxAge, saved, notices, clock } = this.#options
    const [key] = this.keys
    const now = clock.monotonic()
    const elapsedMs = Math.min(now - (this.#takenAt ?? now), maxAge)
    this.#takenAt = now
    if (value !== this.#still?.value) {
      this.#still = { value, ms: 0 }
      if (saved.get(this.id)?.ms) saved.set(this.id, this.#still, 'defer')
      return notices.resolve(key)
    }
    const ms = this.#still.ms + elapsedMs
    const newlyStuck = ms >= stuckAfter && !notices.isRaised(key)
    this.#still = { value, ms }
    if (newlyStuck || ms - (saved.get(this.id)?.ms ?? 0) >= SAVE_EVERY_MS) this.save()
    if (ms < stuckAfter) return
    const message = texts.stuck({
      channel: deviceText(channel),
      value: shown(channel, value),
      time: durationText(stuckAfter),
    })
    notices.raise({ key, severity: 'warning', message })
  }

  save(): void {
    if (this.#still?.ms) this.#options.saved.set(this.id, this.#still, 'defer')
  }
}
