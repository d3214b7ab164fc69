import { beforeBlockOf, countBetween, headOf, removedThrough } from '../../control/history/cursor.ts'
import type { Cursors } from './protocol/batch.ts'
import type { Backlog } from '../../base/protocol/backlog.ts'
import { Allowance, type AllowanceParts } from '../../base/store/allowance.ts'
import type { Wanted } from './bodies.ts'
import { type HubConfig, isSynced, syncsAny } from './config.ts'
import { countAfter, lostRecords } from './change-log.ts'
import { Progress } from './progress.ts'
import { texts } from './texts.ts'

const LOSING = 'sync:losing'

export interface UnsentOptions extends AllowanceParts {
  readonly config: () => HubConfig
}

/** The samples that the hub still lacks. They are kept while there is room, and any loss is reported. */
export class Unsent {
  readonly progress: Progress
  readonly wanted: Wanted = channel => isSynced(this.#options.config(), channel)
  readonly #options: UnsentOptions
  readonly #maxWaiting: Allowance
  #held: number | undefined
  #told = false

  constructor(options: UnsentOptions) {
    this.#options = options
    this.#maxWaiting = new Allowance(options, 'hub.maxWaiting', String)
    this.progress = new Progress(options.store, () => this.#held ?? 0)
    this.configure()
    options.store.saved.subscribe(() => this.#look())
  }

  /** Takes in the profile's settings. */
  configure(): void {
    const config = this.#options.config()
    this.#maxWaiting.set(config.maxWaiting)
    const held = syncsAny(config) ? this.#maxWaiting.value : 0
    if (held === this.#held) return
    this.#held = held
    this.progress.update({})
    if (held === 0) this.caughtUp()
  }

  /** The id up to which samples will never be sent: they were deleted for room, or are over the limit. */
  floor(head: number): number {
    const { store } = this.#options
    const overLimit = beforeBlockOf(store, head - this.#maxWaiting.value + 1)
    return Math.min(head, Math.max(removedThrough(store), overLimit))
  }

  /** The count is on disk before the hub's cursor passes the samples, so a crash cannot hide the loss. */
  async giveUpThrough(floor: number): Promise<void> {
    const { settled = 0, lostSamples } = this.progress.now
    const lost = this.#count(settled, floor)
    this.progress.update({ settled: floor, lostSamples: lostSamples + lost })
    if (lost > 0) this.#tell()
    await this.#options.store.flush()
  }

  caughtUp(): void {
    this.#told = false
    this.#options.notices.resolve(LOSING)
  }

  stateAt(cursors: Cursors): Backlog {
    const { store } = this.#options
    const { settled, lostSamples } = this.progress.now
    const head = settled === undefined ? 0 : (headOf(store)?.id ?? 0)
    const floor = this.floor(head)
    return {
      waiting: {
        samples: this.#count(Math.max(cursors.sample, floor), head),
        records: countAfter(store, cursors),
      },
      lost: {
        samples: lostSamples + this.#count(Math.max(settled ?? 0, cursors.sample), floor),
        records: lostRecords(store),
      },
      storageFailing: store.health.failing,
    }
  }

  /** The owner is told of a loss when it happens, without waiting for the link to return. */
  #look(): void {
    const { store } = this.#options
    const { settled, toldRecords = 0 } = this.progress.now
    if (settled === undefined) return
    const records = lostRecords(store)
    if (records > toldRecords) this.progress.update({ toldRecords: records })
    if (this.#told) return
    if (records > toldRecords || this.#count(settled, this.floor(headOf(store)?.id ?? 0)) > 0) this.#tell()
  }

  #tell(): void {
    this.#told = true
    this.#options.notices.raise({ key: LOSING, severity: 'warning', message: texts.losing })
  }

  #count(after: number, through: number): number {
    return countBetween(this.#options.store, after, through, this.wanted)
  }
}
