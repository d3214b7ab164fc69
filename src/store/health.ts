import { messageOf } from '../runtime/errors.ts'
import type { Notices } from '../runtime/notices.ts'

export const STORAGE_TROUBLE = 'storage:failing'

/** Tells the owner when saving fails, when it works again, and what was lost meanwhile. */
export class Health {
  readonly #folder: string | undefined
  readonly #notices: Notices
  #failing = false
  #lostReported = 0

  constructor(folder: string | undefined, notices: Notices) {
    this.#folder = folder
    this.#notices = notices
  }

  get failing(): boolean {
    return this.#failing
  }

  failed(error: unknown): void {
    if (this.#failing) return
    this.#failing = true
    this.#notices.raise({
      key: STORAGE_TROUBLE,
      severity: 'critical',
      message: `Nothing can be saved in ${this.#folder} (${messageOf(error)}). Rules and limits still work, and records wait in memory. Free some space, check who owns the files, or replace the card.`,
    })
  }

  succeeded(lostSoFar: number): void {
    if (this.#failing) {
      this.#failing = false
      this.#notices.resolve(STORAGE_TROUBLE)
    }
    const lost = lostSoFar - this.#lostReported
    if (lost === 0) return
    this.#lostReported = lostSoFar
    const message = `${lost} records could not be saved and are lost.`
    this.#notices.announce({ key: 'storage:lost', severity: 'warning', message })
  }
}
