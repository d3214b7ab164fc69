import type { Cancel, Clock } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'

/** This many onsets within `CALM_MS` are a storm, which lasts until that long has passed without one. */
const ONSETS = 3
export const CALM_MS = 10 * MINUTE
/** A trouble that stays for this long is no longer counted as coming and going. */
const LASTING_MS = MINUTE

interface Onsets {
  /** The times of the latest few onsets, oldest first. */
  readonly times: readonly number[]
  /** How many onsets the storm has had, or 0 before there is a storm. */
  readonly total: number
}

/** Tells which troubles keep coming and going, so that each can be one alert instead of hundreds. */
export class Storms {
  readonly #clock: Clock
  readonly #byKey = new Map<string, Onsets>()
  readonly #waits = new Map<string, Cancel>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  countOnset(key: string): void {
    const before = this.#byKey.get(key)
    const times = [...this.#recent(before), this.#clock.monotonic()].slice(-ONSETS)
    const total = before && this.has(key) ? before.total + 1 : times.length === ONSETS ? ONSETS : 0
    this.#byKey.set(key, { times, total })
  }

  has(key: string): boolean {
    const onsets = this.#byKey.get(key)
    return !!onsets?.total && this.#recent(onsets).length > 0
  }

  /** Adds to an alert's text how often it has come and gone, if it is in a storm. */
  describe(key: string, alert: Text): Text {
    const times = this.#byKey.get(key)?.total
    return times ? texts.storm({ alert, times }) : alert
  }

  /** Words a storm's alert for the time when its cause is absent. */
  describeCleared(key: string, alert: Text): Text {
    return texts.cleared({ alert, times: this.#byKey.get(key)?.total || ONSETS })
  }

  /** Calls back once the onset is old enough to be lasting, unless a later one has taken its place. */
  afterLasting(key: string, callback: () => void): void {
    this.#waits.get(key)?.()
    const cancel = this.#clock.after(LASTING_MS, () => {
      this.#waits.delete(key)
      callback()
    })
    this.#waits.set(key, cancel)
  }

  stop(): void {
    for (const cancel of this.#waits.values()) cancel()
  }

  /** Forgets the troubles that have been calm, except those whose alert is still in `raised`. */
  forgetCalm(raised: { has(key: string): boolean }): void {
    for (const [key, onsets] of this.#byKey) {
      if (!raised.has(key) && this.#recent(onsets).length === 0) this.#byKey.delete(key)
    }
  }

  #recent(onsets: Onsets | undefined): number[] {
    return onsets?.times.filter(time => this.#clock.monotonic() - time < CALM_MS) ?? []
  }
}
