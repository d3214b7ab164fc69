import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { DAY, MINUTE } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Notices } from '../../base/notices.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { Store } from '../../base/store/store.ts'
import type { Timeline } from '../../base/store/timeline.ts'

export const llmSchema: Schema = {
  service: 'llm',
  migrations: [
    `CREATE TABLE token_charges (steady INTEGER NOT NULL, tokens INTEGER NOT NULL);
     CREATE INDEX token_charges_by_time ON token_charges (steady)`,
  ],
}

const NOTICE = 'llm:budget'
const REVIEW_EVERY_MS = 5 * MINUTE

export interface BudgetOptions {
  readonly tokensPerDay: number
  readonly store: Store
  readonly timeline: Pick<Timeline, 'steady'>
  readonly clock: Clock
  readonly notices: Notices
}

/** A negative charge corrects an estimate made at the same time. */
interface Charge {
  readonly steady: number
  readonly tokens: number
}

/** Tokens used in the last 24 hours of proven time. Memory decides; the disk carries it over a restart. */
export class Budget {
  readonly #options: BudgetOptions
  #charges: Charge[]
  #stopReviewing: Cancel | undefined

  constructor(options: BudgetOptions) {
    const { store } = options
    this.#options = options
    // A repaired database can hold charges from after its timeline's present. They would never expire.
    const now = this.#now()
    this.#charges = store.all('SELECT min(steady, ?) AS steady, tokens FROM token_charges', now)
    store.defer(() => store.run('UPDATE token_charges SET steady = ? WHERE steady > ?', now, now))
  }

  spent(): number {
    const since = this.#now() - DAY
    this.#charges = this.#charges.filter(charge => charge.steady > since)
    return this.#charges.reduce((sum, charge) => sum + charge.tokens, 0)
  }

  /**
   * Charges an estimate before a request leaves, so that neither a crash nor a burst of requests gets
   * round the limit. The function returned replaces the estimate with what was really used.
   */
  reserve(estimate: number): (tokens: number) => void {
    if (this.#review()) throw new HerculesError('BUDGET_SPENT', this.#explanation())
    const steady = this.#now()
    this.#charge({ steady, tokens: estimate })
    return tokens => {
      if (tokens !== estimate) this.#charge({ steady, tokens: tokens - estimate })
    }
  }

  close(): void {
    this.#stopReviewing?.()
    this.#stopReviewing = undefined
  }

  #charge(charge: Charge): void {
    const { store } = this.#options
    this.#charges.push(charge)
    void store.keep(() => {
      store.run('DELETE FROM token_charges WHERE steady <= ?', charge.steady - DAY)
      store.run('INSERT INTO token_charges VALUES (?, ?)', charge.steady, charge.tokens)
    })
  }

  /** Says whether the budget is spent. The notice lasts until half is free, or each expiry would renew it. */
  #review(): boolean {
    const { tokensPerDay, clock, notices } = this.#options
    const spent = this.spent()
    if (spent >= tokensPerDay) {
      notices.raise({ key: NOTICE, severity: 'warning', message: this.#explanation() })
      this.#stopReviewing ??= every(clock, REVIEW_EVERY_MS, () => this.#review())
    } else if (spent <= tokensPerDay / 2) {
      notices.resolve(NOTICE)
      this.close()
    }
    return spent >= tokensPerDay
  }

  #explanation(): string {
    return `The model has used its ${this.#options.tokensPerDay} tokens for 24 hours. Rules and everyday commands still work. Wait, or raise budget.tokensPerDay in the profile.`
  }

  #now(): number {
    return Math.floor(this.#options.timeline.steady())
  }
}
