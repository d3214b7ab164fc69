import type { Caller } from '../../protocol/caller.ts'
import { HerculesError } from '../../runtime/errors.ts'
import { callerIdOf, type Card } from '../identity/card.ts'
import type { Trust } from '../identity/trust.ts'
import type { Access } from './access.ts'
import type { ApiKeys } from './api-keys.ts'
import type { Meter } from './meter.ts'

/** What came with a request. A card counts only if the transport has proved its private key. */
export interface Presented {
  readonly key?: string | undefined
  readonly card?: Card | undefined
}

/** Every gateway lets callers in through here. */
export class Door {
  readonly #parts: { trust: Trust; keys: ApiKeys; access: Access; meter: Meter }

  constructor(parts: { trust: Trust; keys: ApiKeys; access: Access; meter: Meter }) {
    this.#parts = parts
  }

  /** Throws UNAUTHORIZED. */
  identify({ key, card }: Presented): Caller {
    const { trust, keys, access } = this.#parts
    if (key !== undefined) {
      const id = keys.callerIdOf(key)
      if (id !== undefined) return access.caller(id)
      throw new HerculesError(
        'UNAUTHORIZED',
        'The key is not valid here. Send yours as X-Api-Key or Authorization: Bearer.',
      )
    }
    if (!card)
      throw new HerculesError(
        'UNAUTHORIZED',
        'No key was sent. Send yours as X-Api-Key or Authorization: Bearer.',
      )
    if (trust.trusts(card)) return access.caller(callerIdOf(card))
    throw new HerculesError(
      'UNAUTHORIZED',
      `${card.id} is not trusted here. Give both the same mesh key, or approve it on this side too.`,
    )
  }

  /** Also counts the request, and throws TOO_MANY past the caller's rate. */
  admit(presented: Presented): Caller {
    const caller = this.identify(presented)
    this.#parts.meter.admit(caller)
    return caller
  }
}
