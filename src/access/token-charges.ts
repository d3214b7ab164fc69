import { DAY } from '../base/duration.ts'
import type { Uses } from '../base/services.ts'

/** A negative charge corrects an estimate that was made at the same time. */
interface Charge {
  readonly caller: string
  readonly steady: number
  readonly tokens: number
}

/** The model tokens used in the last 24 hours of steady time, held in memory and saved for a restart. */
export class TokenCharges {
  readonly #table: string
  readonly #parts: Uses<'store' | 'timeline'>
  #charges: Charge[]

  /** One table has what the providers were paid, and the other what callers used here or through a peer. */
  constructor(table: 'token_charges' | 'caller_tokens', parts: Uses<'store' | 'timeline'>) {
    const { store } = parts
    this.#table = table
    this.#parts = parts
    // A repaired database can hold charges from after its timeline's present, which would never expire.
    const now = this.#now()
    this.#charges = store.all(`SELECT caller, min(steady, ?) AS steady, tokens FROM ${table}`, now)
    if (this.#charges.length > 0)
      store.defer(() => store.run(`UPDATE ${table} SET steady = ? WHERE steady > ?`, now, now))
  }

  /** With no caller, it gives the total. */
  spent(caller?: string): number {
    const since = this.#now() - DAY
    this.#charges = this.#charges.filter(charge => charge.steady > since)
    return this.#charges
      .filter(charge => caller === undefined || charge.caller === caller)
      .reduce((sum, charge) => sum + charge.tokens, 0)
  }

  /**
   * An estimate is charged before a request leaves, so that neither a crash nor a burst gets round a limit.
   * The function returned replaces it with what was really used.
   */
  charge(tokens: number, caller = ''): (used: number) => void {
    const steady = this.#now()
    this.#add({ caller, steady, tokens })
    return used => {
      if (used !== tokens) this.#add({ caller, steady, tokens: used - tokens })
    }
  }

  #add(charge: Charge): void {
    const { store } = this.#parts
    this.#charges.push(charge)
    void store.keep(() => {
      store.run(`DELETE FROM ${this.#table} WHERE steady <= ?`, charge.steady - DAY)
      store.run(
        `INSERT INTO ${this.#table} (caller, steady, tokens) VALUES (:caller, :steady, :tokens)`,
        charge,
      )
    })
  }

  #now(): number {
    return Math.floor(this.#parts.timeline.steady())
  }
}
