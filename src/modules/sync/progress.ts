import { holdUnsent } from '../../control/history/cursor.ts'
import { AT_START, type Cursors } from './protocol/batch.ts'
import type { Store } from '../../base/store/store.ts'

export interface SentState {
  readonly hubId?: string | undefined
  readonly lineage?: string
  readonly cursors: Cursors
  readonly offered: number
  /** Every sample up to this id has reached a hub, or been counted as lost. Unset until there is a hub. */
  readonly settled?: number
  readonly lostSamples: number
  /** How many lost records the owner has been told of. */
  readonly toldRecords?: number
  /** The items that the hub has refused, by its own count. */
  readonly rejected: number
}

/** What the agent remembers having sent. Losing an update only resends records, which the hub discards. */
export class Progress {
  readonly #store: Store
  readonly #mostUnsent: () => number
  #state: SentState
  #unsaved = false

  /** The log holds on to `mostUnsent` samples that the hub lacks. */
  constructor(store: Store, mostUnsent: () => number) {
    const row = store.get<{ progress: string }>('SELECT progress FROM sync_state WHERE json_valid(progress)')
    this.#store = store
    this.#mostUnsent = mostUnsent
    this.#state = row
      ? (JSON.parse(row.progress) as SentState)
      : { cursors: AT_START, offered: 0, lostSamples: 0, rejected: 0 }
  }

  get now(): SentState {
    return this.#state
  }

  /** The change is saved with the next round of writes, and causes no write of its own. */
  update(changes: Partial<SentState>): void {
    this.#state = { ...this.#state, ...changes }
    if (this.#unsaved) return
    this.#unsaved = true
    const save = (): void => {
      this.#unsaved = false
      this.#store.run('UPDATE sync_state SET progress = ?', JSON.stringify(this.#state))
      const { settled } = this.#state
      if (settled !== undefined) holdUnsent(this.#store, settled, this.#mostUnsent())
    }
    this.#store.defer(save, () => (this.#unsaved = false))
  }
}
