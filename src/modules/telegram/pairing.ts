import { randomInt, timingSafeEqual } from 'node:crypto'
import type { Clock } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'

export const CODE_LASTS_MS = 10 * MINUTE
/** Characters that look alike, such as O and 0, are left out. */
const ALPHABET = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789'
const LENGTH = 10
const WRONG_GUESSES = { ofOnePerson: 5, ofAll: 100 }

/** The one code that can pair a chat now. It is never stored. */
export class Pairing {
  readonly #clock: Clock
  #open: { code: string; until: number; guessers: number[] } | undefined

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** Makes a new code, which replaces any earlier one. */
  begin(): string {
    const code = Array.from({ length: LENGTH }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('')
    this.#open = { code, until: this.#clock.monotonic() + CODE_LASTS_MS, guessers: [] }
    return code
  }

  /** Returns true for the right code, but only once. */
  redeem(text: string, user: number): boolean {
    const open = this.#open
    const guess = Buffer.from(text.toUpperCase())
    if (!open || guess.length !== LENGTH || this.#clock.monotonic() >= open.until) return false
    if (open.guessers.filter(id => id === user).length >= WRONG_GUESSES.ofOnePerson) return false
    const right = timingSafeEqual(guess, Buffer.from(open.code))
    if (right || open.guessers.push(user) >= WRONG_GUESSES.ofAll) this.#open = undefined
    return right
  }
}
