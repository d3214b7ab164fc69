import type { Clock } from '../clock.ts'
import { DAY, MINUTE } from '../duration.ts'

/** A clock with a dead battery comes back at about the time that the system last saved, or earlier. */
const STOOD_STILL_WITHIN_MS = MINUTE
/** A longer jump is more likely a wrong clock than a long sleep. */
const LONGEST_BELIEVED_MS = 30 * DAY
/** A day frees every daily limit, and a clock that lies can age nothing by more. */
const MOST_COUNTED_MS = DAY

/** Time without power that the clock proved after the start: steady times up to `before` are `ms` older than they look. */
export interface LateDowntime {
  readonly before: number
  readonly ms: number
}

/** What is known of the wall clock in one boot. Each run of the agent hands it to the next. */
export interface ClockTrust {
  /** When the boot began, by the latest of its trusted readings, so that a step back cannot lengthen a downtime. */
  readonly bootedAt?: number | undefined
  /** The clock did not run while the power was off. It is believed again once it puts the boot after this time. */
  readonly doubtedThrough?: number | undefined
  /** The trusted end of the boot before, until this boot's clock is set. */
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
  /** The time since the last sign of life that is proved at the start. */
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

  /** Takes in what the clock says now. */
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
