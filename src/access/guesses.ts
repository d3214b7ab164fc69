import { keepNewest } from '../base/bounded.ts'
import { hash } from 'node:crypto'
import type { Clock } from '../base/clock.ts'
import { MINUTE, SECOND } from '../base/duration.ts'
import { strangerAt, TooMany } from './too-many.ts'
import { texts } from './texts.ts'

/** `burst` wrong keys are allowed at once, and then one more in each `everyMs`. */
const EACH_ADDRESS = { burst: 10, everyMs: MINUTE }
const ALL_ADDRESSES = { burst: 100, everyMs: 3 * SECOND }
const MAX_SUSPECTS = 256
const MAX_FAMILIAR = 32

interface Suspect {
  /** When all the wrong keys from this address will be forgiven. */
  forgivenAt: number
  /** How often the address has sent each of its latest wrong keys, by digest, oldest first. */
  readonly sent: Map<string, number>
}

/**
 * Limits guessing at the owner's key. Past the total, an address may still try if it has sent no wrong key
 * lately, so a guesser does not shut the owner out. Only one with more addresses than can be remembered
 * refuses new ones, and never to this machine or to those from which the owner's key has come.
 */
export class Guesses {
  readonly #clock: Clock
  readonly #suspects = new Map<string, Suspect>()
  /** The addresses from which the owner's key has come, oldest first. */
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
    const message = texts.tooManyKeys({ seconds: Math.ceil(waitMs / SECOND) })
    throw new TooMany(strangerAt(address), message, waitMs)
  }

  /**
   * The same key again is no new guess, or a script with a stale one would shut out the owner on its machine.
   * Only that key is held back: this throws TOO_MANY once it has come too often.
   */
  wrong(address: string, key: string): void {
    const now = this.#clock.monotonic()
    const suspect = this.#suspects.get(address) ?? { forgivenAt: now, sent: new Map<string, number>() }
    const digest = hash('sha256', key)
    const times = (suspect.sent.get(digest) ?? 0) + 1
    this.#suspects.set(address, suspect)
    suspect.sent.set(digest, times)
    keepNewest(suspect.sent, EACH_ADDRESS.burst)
    if (times > EACH_ADDRESS.burst) {
      throw new TooMany(strangerAt(address), texts.triedTooOften, suspect.forgivenAt - now)
    }
    if (times > 1) return
    suspect.forgivenAt += EACH_ADDRESS.everyMs
    const { burst, everyMs } = ALL_ADDRESSES
    this.#allForgivenAt = Math.min(Math.max(now, this.#allForgivenAt) + everyMs, now + burst * everyMs)
  }

  /** Notes a right key. Wrong ones are not forgiven, since the owner may share an address with a guesser. */
  right(address: string): void {
    this.#familiar.delete(address)
    this.#familiar.add(address)
    keepNewest(this.#familiar, MAX_FAMILIAR)
  }

  #waitOf(address: string, now: number): number {
    for (const [suspect, { forgivenAt }] of this.#suspects)
      if (forgivenAt <= now) this.#suspects.delete(suspect)
    const untilClean = (this.#suspects.get(address)?.forgivenAt ?? now) - now
    const own = untilClean - slackOf(EACH_ADDRESS)
    if (address === '127.0.0.1' || address === '::1' || this.#familiar.has(address)) return own
    if (untilClean === 0 && this.#suspects.size >= MAX_SUSPECTS)
      return Math.min(...[...this.#suspects.values()].map(({ forgivenAt }) => forgivenAt)) - now
    return Math.max(own, Math.min(untilClean, this.#allForgivenAt - now - slackOf(ALL_ADDRESSES)))
  }
}

function slackOf({ burst, everyMs }: typeof EACH_ADDRESS): number {
  return (burst - 1) * everyMs
}
