import type { Store } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import { later, type NewGap } from './gap-writer.ts'
import { SAMPLES_PER_PACK } from './packs.ts'
import type { NewSample } from './sample-writer.ts'

/** The store counts changes, not samples, when it bounds its memory and the length of a transaction. */
const ENTRIES_PER_BATCH = SAMPLES_PER_PACK

/** What one event adds to the log. */
export interface Entry extends Omit<NewSample, 'value'> {
  /** Null for a failed read; undefined if there was no read. */
  readonly value: number | null | undefined
  /** A gap that is open at this time. A good value ends it. */
  readonly gap: NewGap | undefined
}

/** Samples of one channel that never reached the disk. */
interface Loss {
  readonly from: Stamp
  readonly to: Stamp
  readonly count: number
}

export interface Batch {
  readonly entries: Entry[]
  /** The samples that were dropped just before these entries, by channel. */
  losses: Map<string, Loss> | undefined
  next?: Batch
}

/** Hands entries to the store a few at a time. A batch that the store drops is counted in the one after it. */
export class Batches {
  readonly #store: Store
  readonly #write: (batch: Batch) => void
  #newest: Batch | undefined
  #filling = false

  constructor(store: Store, write: (batch: Batch) => void) {
    this.#store = store
    this.#write = write
  }

  add(entry: Entry): void {
    const batch = this.#newest
    if (batch && this.#filling && batch.entries.length < ENTRIES_PER_BATCH) batch.entries.push(entry)
    else this.#defer([entry])
  }

  /** Ends the batch, so that later entries are written after whatever the store is handed next. */
  cut(): void {
    this.#filling = false
  }

  #defer(entries: Entry[]): Batch {
    const batch: Batch = { entries, losses: undefined }
    if (this.#newest) this.#newest.next = batch
    this.#newest = batch
    this.#filling = true
    const write = (): void => {
      if (batch === this.#newest) this.cut()
      this.#write(batch)
    }
    this.#store.defer(write, () => this.#passOn(batch))
    return batch
  }

  #passOn(dropped: Batch): void {
    const losses = dropped.losses ?? new Map<string, Loss>()
    for (const entry of dropped.entries) {
      if (entry.value === undefined) continue
      const { from = entry, count = 0 } = losses.get(entry.channel.id) ?? {}
      losses.set(entry.channel.id, { from, to: later(entry, entry.channel.every), count: count + 1 })
    }
    const heir = dropped.next ?? (dropped.entries.length > 0 ? this.#defer([]) : undefined)
    if (heir) heir.losses = losses
  }
}
