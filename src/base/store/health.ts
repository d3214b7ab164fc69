import { messageOf } from '../errors.ts'
import type { Notices } from '../notices.ts'

export const STORAGE_TROUBLE = 'storage:failing'

/** Tells the owner when saving fails, when it works again, and what was lost meanwhile. */
export class Health {
  readonly #folder: string | undefined
  readonly #notices: Notices
  #state: 'well' | 'full' | 'failed' = 'well'
  /** What has been announced since the trouble began. */
  readonly #told = new Set<string>()
  #lostReported = 0

  constructor(folder: string | undefined, notices: Notices) {
    this.#folder = folder
    this.#notices = notices
  }

  get failing(): boolean {
    return this.#state !== 'well'
  }

  full(): void {
    this.#enter(
      'full',
      `The disk that holds ${this.#folder} is full. Limits, schedules, actions and alerts are saved in room kept for them, but samples wait in memory, where a restart loses them. Free some space.`,
    )
  }

  failed(error: unknown): void {
    const message = `Nothing can be saved in ${this.#folder} (${messageOf(error)}). Rules and limits still work, and records wait in memory. Free some space, check who owns the files, or replace the card.`
    if (this.#state === 'full') this.#announceOnce('storage:unsaved', message)
    this.#enter('failed', message)
  }

  displacing(): void {
    this.#announceOnce(
      'storage:displacing',
      `The disk that holds ${this.#folder} is still full, so the oldest actions are being deleted to save new ones. Free some space.`,
    )
  }

  succeeded(lostSoFar: number): void {
    if (this.failing) {
      this.#state = 'well'
      this.#told.clear()
      this.#notices.resolve(STORAGE_TROUBLE)
    }
    const lost = lostSoFar - this.#lostReported
    if (lost === 0) return
    this.#lostReported = lostSoFar
    const message = `${lost} records could not be saved and are lost.`
    this.#notices.announce({ key: 'storage:lost', severity: 'warning', message })
  }

  #enter(state: 'full' | 'failed', message: string): void {
    const wasWell = !this.failing
    this.#state = state
    if (wasWell) this.#notices.raise({ key: STORAGE_TROUBLE, severity: 'critical', message })
  }

  #announceOnce(key: string, message: string): void {
    if (this.#told.has(key)) return
    this.#told.add(key)
    this.#notices.announce({ key, severity: 'critical', message })
  }
}
