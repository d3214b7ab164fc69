import { TokenCharges } from '../../access/token-charges.ts'
import { type Cancel, every } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Schema } from '../../base/store/schema.ts'
import { texts } from './texts.ts'
import type { Uses } from '../../base/services.ts'

export const llmSchema: Schema = {
  service: 'llm',
  migrations: [
    `CREATE TABLE token_charges (steady INTEGER NOT NULL, tokens INTEGER NOT NULL);
     CREATE INDEX token_charges_by_time ON token_charges (steady)`,
    "ALTER TABLE token_charges ADD COLUMN caller TEXT NOT NULL DEFAULT ''",
  ],
}

const NOTICE = 'llm:budget'
const REVIEW_EVERY_MS = 5 * MINUTE

export interface BudgetOptions extends Uses<'store' | 'timeline' | 'clock' | 'notices'> {
  readonly tokensPerDay: number
}

/** The profile's limit on what the providers are paid in 24 hours. */
export class Budget {
  readonly #options: BudgetOptions
  readonly #tokens: TokenCharges
  #stopReviewing: Cancel | undefined

  constructor(options: BudgetOptions) {
    this.#options = options
    this.#tokens = new TokenCharges('token_charges', options)
  }

  spent(): number {
    return this.#tokens.spent()
  }

  /** Charges an estimate, or throws BUDGET_SPENT. The function returned replaces it with what was used. */
  reserve(estimate: number): (tokens: number) => void {
    if (this.#review())
      throw new HerculesError('BUDGET_SPENT', texts.budgetSpent({ tokens: this.#options.tokensPerDay }))
    return this.#tokens.charge(estimate)
  }

  close(): void {
    this.#stopReviewing?.()
    this.#stopReviewing = undefined
  }

  /** Whether the budget is spent. The notice stays until half is free, so that it does not flap. */
  #review(): boolean {
    const { tokensPerDay, clock, notices } = this.#options
    const spent = this.spent()
    if (spent >= tokensPerDay) {
      notices.raise({
        key: NOTICE,
        severity: 'warning',
        message: texts.budgetSpent({ tokens: tokensPerDay }),
      })
      this.#stopReviewing ??= every(clock, REVIEW_EVERY_MS, () => this.#review())
    } else if (spent <= tokensPerDay / 2) {
      notices.resolve(NOTICE)
      this.close()
    }
    return spent >= tokensPerDay
  }
}
