import { keepNewest } from '../../runtime/bounded.ts'
import type { Clock } from '../../runtime/clock.ts'
import { MINUTE, SECOND } from '../../runtime/duration.ts'
import { strangerAt, TooMany } from './too-many.ts'

/** So many wrong keys at once, and then one more in each `everyMs`. */
const EACH_ADDRESS = { burst: 10, everyMs: MINUTE }
const ALL_ADDRESSES = { burst: 100, everyMs: 3 * SECOND }
const MAX_SUSPECTS = 256
const MAX_FAMILIAR = 32

/**
 * Limits guessing at the owner's key. Past the total, an address may still try if it has sent no wrong key
 * lately, so a guesser does not shut the owner out. Only one with more addresses than can be remembered
 * closes the door to new ones, and never to this machine or to those from which the owner's key has come.
 */
export class Guesses {
  readonly #clock: Clock
  /** When each address's wrong keys will all be forgiven. */
  readonly #suspects = new Map<string, number>()
  /** Oldest first. */
  readonly #familiar = new Set<string>()
  #allForgivenAt = -Infinity

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** Throws TOO_MANY if a key from this address must not be judged now. */
  check(address: string): void {
    if (this.#suspects.size === 0) return
    const waitMs = this.#waitOf(address, this.#clock.monotonic())
    if (waitMs <= 0) return
    const message = `Too many wrong keys have been tried. Wait ${Math.ceil(waitMs / SECOND)} s, and send the right one.`
    throw new TooMany(strangerAt(address), message, waitMs)
  }

  wrong(address: string): void {
    const now = this.#clock.monotonic()
    this.#suspects.set(address, Math.max(now, this.#suspects.get(address) ?? now) + EACH_ADDRESS.everyMs)
    const { burst, everyMs } = ALL_ADDRESSES
    this.#allForgivenAt = Math.min(Math.max(now, this.#allForgivenAt) + everyMs, now + burst * everyMs)
  }

  /** It forgives nothing, since the owner may share an address with a guesser. */
  right(address: string): void {
    this.#familiar.delete(address)
    this.#familiar.add(address)
    keepNewest(this.#familiar, MAX_FAMILIAR)
  }

  #waitOf(address: string, now: number): number {
    for (const [suspect, forgivenAt] of this.#suspects) if (forgivenAt <= now) this.#suspects.delete(suspect)
    const untilClean = (this.#suspects.get(address) ?? now) - now
    const own = untilClean - slackOf(EACH_ADDRESS)
    if (address === '127.0.0.1' || address === '::1' || this.#familiar.has(address)) return own
    if (untilClean === 0 && this.#suspects.size >= MAX_SUSPECTS)
      return Math.min(...this.#suspects.values()) - now
    return Math.max(own, Math.min(untilClean, this.#allForgivenAt - now - slackOf(ALL_ADDRESSES)))
  }
}

function slackOf({ burst, everyMs }: typeof EACH_ADDRESS): number {
  return (burst - 1) * everyMs
}
