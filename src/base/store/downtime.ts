import type { Clock } from '../clock.ts'
import { DAY, MINUTE } from '../duration.ts'

/** A clock with a dead battery comes back at about the time that the system last saved, or earlier. */
const STOOD_STILL_WITHIN_MS = MINUTE
/** A longer jump is more likely a wrong clock than a long sleep. */
const LONGEST_BELIEVED_MS = 30 * DAY
/** A day is enough to reset every daily limit, and it bounds the harm that a wrong clock can do. */
const MOST_COUNTED_MS = DAY

/** Downtime proved only after the start: steady times up to `before` are `ms` older than they look. */
export interface LateDowntime {
  readonly before: number
  readonly ms: number
}

/** What is known of the wall clock in one boot. Each run of the agent hands it to the next. */
export interface ClockTrust {
  /** The boot's start by its latest trusted reading, so that a clock set back cannot lengthen a downtime. */
  readonly bootedAt?: number | undefined
  /** The clock stood still without power. It is believed again once it dates the boot after this time. */
  readonly doubtedThrough?: number | undefined
  /** When the previous boot ended, by a trusted clock. It is kept until this boot's clock is set. */
  readonly unproved?: { readonly at: number; readonly steady: number } | undefined
}

interface LastSign {
  readonly at: number
  /** Null if the clock was set. */
  readonly era: number | null
  readonly steady: number
  readonly monotonic: number
  readonly trust?: ClockTrust
}

/** How long the agent was down. Time without power counts only if the clock was trusted on both sides of it. */
export class Downtime {
  /** The time since the last sign of life, as far as it could be proved at the start. */
  readonly leastMs: number
  readonly mostMs: number = Infinity
  readonly #clock: Clock
  #trust: ClockTrust = {}
  #late: LateDowntime | undefined

  constructor(clock: Clock, last: LastSign | undefined, sameBoot: boolean) {
    this.#clock = clock
    this.leastMs = clock.monotonic()
    if (!last) return
    if (sameBoot) {
      this.#trust = last.trust ?? {}
      this.leastMs -= last.monotonic
      this.mostMs = this.leastMs
      return
    }
    const bootedAt = last.era === null ? last.trust?.bootedAt : undefined
    const endedAt = bootedAt === undefined ? undefined : bootedAt + last.monotonic
    const stillAt = (endedAt ?? last.at) + STOOD_STILL_WITHIN_MS
    if (!clock.synchronised()) {
      if (endedAt !== undefined) this.#trust = { unproved: { at: endedAt, steady: last.steady } }
    } else if (this.#bootedAt() <= stillAt) this.#trust = { doubtedThrough: stillAt }
    else if (endedAt !== undefined) {
      this.mostMs = clock.now() - endedAt
      this.leastMs += counted(this.#bootedAt() - endedAt)
    }
  }

  get late(): LateDowntime | undefined {
    if (this.#trust.unproved) this.trust()
    return this.#late
  }

  /** Updates what is known from the clock's present state, and returns it. */
  trust(): ClockTrust {
    const { bootedAt = -Infinity, doubtedThrough = -Infinity, unproved } = this.#trust
    const reading = Math.round(this.#bootedAt())
    if (!this.#clock.synchronised() || reading <= doubtedThrough) return this.#trust
    if (unproved) this.#late = { before: unproved.steady, ms: counted(reading - unproved.at) }
    return (this.#trust = { bootedAt: Math.max(bootedAt, reading) })
  }

  #bootedAt(): number {
    return this.#clock.now() - this.#clock.monotonic()
  }
}

function counted(offMs: number): number {
  return offMs > 0 && offMs <= LONGEST_BELIEVED_MS ? Math.min(offMs, MOST_COUNTED_MS) : 0
}
