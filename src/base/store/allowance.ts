import { DAY, formatDuration } from '../duration.ts'
import type { Uses } from '../services.ts'
import type { Schema } from './schema.ts'
import { texts } from './texts.ts'

const LOWERING_WAITS_MS = 7 * DAY

export const allowancesSchema: Schema = {
  service: 'allowances',
  migrations: [
    `-- since is the steady time from which the profile has asked for wanted, if that is the lower.
    CREATE TABLE allowances (
      setting TEXT PRIMARY KEY, inForce REAL NOT NULL, wanted REAL NOT NULL, since REAL NOT NULL
    ) WITHOUT ROWID`,
  ],
}

export type AllowanceParts = Uses<'store' | 'timeline' | 'notices'>

interface State {
  readonly inForce: number
  readonly wanted: number
  readonly since: number
}

/**
 * A setting that says how much is kept. A higher value holds at once. A lower one is told to the owner and waits
 * a week, so that one mistaken edit deletes nothing.
 */
export class Allowance {
  readonly #parts: AllowanceParts
  readonly #setting: string
  readonly #format: (value: number) => string
  #state: State | undefined

  /** `setting` is its name in the profile. */
  constructor(parts: AllowanceParts, setting: string, format: (value: number) => string = formatDuration) {
    const { store } = parts
    this.#parts = parts
    this.#setting = setting
    this.#format = format
    this.#state = store.get('SELECT inForce, wanted, since FROM allowances WHERE setting = ?', setting)
    store.afterReopening(() => this.#write())
    store.saved.subscribe(() => this.#endWait())
  }

  get value(): number {
    return this.#state?.inForce ?? Infinity
  }

  set(wanted: number): void {
    if (wanted === this.#state?.wanted) return
    const { timeline, notices } = this.#parts
    const inForce = Math.max(this.#state?.inForce ?? 0, wanted)
    // A raised alert would quote the earlier value, so it is ended first.
    if (wanted < inForce) notices.withdraw(this.#key)
    else notices.resolve(this.#key)
    this.#save({ inForce, wanted, since: timeline.steady() })
    if (wanted === inForce) return
    const [from, to] = [this.#format(inForce), this.#format(wanted)]
    const message = texts.lowered({ setting: this.#setting, from, to })
    notices.raise({ key: this.#key, severity: 'warning', message })
  }

  get #key(): string {
    return `retention:${this.#setting}`
  }

  #endWait(): void {
    const state = this.#state
    if (!state || state.wanted === state.inForce) return
    if (this.#parts.timeline.steady() - state.since < LOWERING_WAITS_MS) return
    this.#save({ ...state, inForce: state.wanted })
    this.#parts.notices.withdraw(this.#key)
  }

  #save(state: State): void {
    this.#state = state
    void this.#parts.store.keep(() => this.#write())
  }

  #write(): void {
    const sql = 'INSERT OR REPLACE INTO allowances VALUES (@setting, @inForce, @wanted, @since)'
    if (this.#state) this.#parts.store.run(sql, { ...this.#state, setting: this.#setting })
  }
}
