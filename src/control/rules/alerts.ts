import type { Notice, Notices } from '../../base/notices.ts'
import type { Store } from '../../base/store/store.ts'
import { SavedValues } from './saved.ts'

/** Forwards only changes of rules' alerts, and stores their keys so that none outlives its rule. */
export class RuleAlerts implements Notices {
  readonly #notices: Notices
  readonly #raised: SavedValues<true>
  /** Whether this run last raised or resolved each key. */
  readonly #told = new Map<string, boolean>()

  constructor(notices: Notices, store: Store) {
    this.#notices = notices
    this.#raised = new SavedValues(store, 'alert')
  }

  /** Returns the keys that this run of the agent or an earlier one has raised. */
  raisedKeys(): string[] {
    return this.#raised.ids()
  }

  isRaised(key: string): boolean {
    return this.#raised.get(key) === true
  }

  raise(notice: Notice): void {
    // A notice with present values is passed on again, so that an edited rule rewords the reminders.
    if (this.#told.get(notice.key) === true && !notice.current) return
    this.#told.set(notice.key, true)
    this.#raised.set(notice.key, true)
    this.#notices.raise(notice)
  }

  resolve(key: string): void {
    if (this.#told.get(key) === false) return
    this.#told.set(key, false)
    this.#notices.resolve(key)
    this.#raised.delete(key)
  }

  withdraw(key: string): void {
    this.#told.set(key, false)
    this.#notices.withdraw(key)
    this.#raised.delete(key)
  }

  announce(notice: Notice): void {
    this.#notices.announce(notice)
  }
}
