import type { Card } from '../../access/identity/card.ts'
import { newToken } from './bus.ts'
import { keepNewest } from '../../base/bounded.ts'
import type { Clock } from '../../base/clock.ts'

/** A ticket is spent within a round trip or never, so dropping the oldest loses nothing. */
const MAX_TICKETS = 2048

/**
 * A request must spend a ticket that this process gave its sender. So it works once, here, and for a time that
 * is measured here: no replay and no delay gets past, whatever anybody's wall clock says.
 */
export class Tickets {
  readonly #clock: Clock
  readonly #issued = new Map<string, { holder: string; at: number }>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  issue({ fingerprint }: Card): string {
    const ticket = newToken()
    this.#issued.set(ticket, { holder: fingerprint, at: this.#clock.monotonic() })
    keepNewest(this.#issued, MAX_TICKETS)
    return ticket
  }

  /** Returns the ticket's age in ms, or undefined if it was not issued to this card. */
  spend(ticket: string, { fingerprint }: Card): number | undefined {
    const issued = this.#issued.get(ticket)
    if (issued?.holder !== fingerprint) return undefined
    this.#issued.delete(ticket)
    return this.#clock.monotonic() - issued.at
  }
}
