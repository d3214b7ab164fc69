import { type Caller, OWNER } from './caller.ts'
import type { Clock } from '../base/clock.ts'
import { HerculesError } from '../base/errors.ts'
import { callerIdOf, type Card } from './identity/card.ts'
import type { Trust } from './identity/trust.ts'
import type { AccessRules } from './access-rules.ts'
import type { ApiKeys } from './api-keys.ts'
import type { Quotas } from './quotas.ts'
import { Guesses } from './guesses.ts'
import { texts } from './texts.ts'

/** The form of the key that an agent makes for its owner: 192 random bits. */
const GENERATED_KEY = /^[\da-f]{48}$/

/** The credentials of a request. A card counts only if the transport has proved its private key. */
export interface Presented {
  readonly key?: string | undefined
  readonly card?: Card | undefined
  /** The address that a wrong key counts against. */
  readonly from?: string | undefined
}

/** What stands in for the owner's key in a browser. */
export interface Tokens {
  /** Whether the key has the form of a token, valid or not. */
  isToken(key: string): boolean
  isLive(token: string): boolean
}

interface AuthenticatorParts {
  readonly trust: Trust
  readonly keys: ApiKeys
  readonly rules: AccessRules
  readonly meter: Quotas
}

/** Every gateway lets callers in through here. */
export class Authenticator {
  readonly #parts: AuthenticatorParts
  readonly #guesses: Guesses
  #tokens: Tokens | undefined

  constructor(parts: AuthenticatorParts, clock: Clock) {
    this.#parts = parts
    this.#guesses = new Guesses(clock)
  }

  honour(tokens: Tokens): void {
    this.#tokens = tokens
  }

  /** Throws UNAUTHORIZED, or TOO_MANY after many wrong keys. */
  identify({ key, card, from = 'unknown' }: Presented): Caller {
    const { trust, rules } = this.#parts
    if (key !== undefined) return rules.caller(this.#holderOf(key, from))
    if (!card) throw new HerculesError('UNAUTHORIZED', texts.noKey)
    if (trust.trusts(card)) return rules.caller(callerIdOf(card))
    throw new HerculesError('UNAUTHORIZED', texts.untrusted({ id: card.id }))
  }

  /** Identifies the caller and counts the request. It throws TOO_MANY past the caller's rate. */
  admit(presented: Presented): Caller {
    const caller = this.identify(presented)
    this.#parts.meter.admit(caller)
    return caller
  }

  /** Only a key that a person chose can be guessed, so no other is rate-limited or open to a lock-out. */
  #holderOf(key: string, from: string): string {
    if (this.#tokens?.isToken(key)) {
      if (this.#tokens.isLive(key)) return OWNER.id
      throw new HerculesError('UNAUTHORIZED', texts.sessionEnded)
    }
    const id = this.#parts.keys.callerIdOf(key)
    if (id !== undefined && (id !== OWNER.id || GENERATED_KEY.test(key))) return id
    if (!this.#parts.keys.hasOwner) throw new HerculesError('UNAUTHORIZED', texts.noOwnerKey)
    this.#guesses.check(from)
    if (id !== undefined) {
      this.#guesses.right(from)
      return id
    }
    this.#guesses.wrong(from, key)
    throw new HerculesError('UNAUTHORIZED', texts.wrongKey)
  }
}
