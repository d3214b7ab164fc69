import { textOf } from '../errors.ts'
import type { Notices } from '../notices.ts'
import type { Message } from '../messages.ts'
import { texts } from './texts.ts'

export const STORAGE_TROUBLE = 'storage:failing'

/** Tells the owner when saving fails, when it works again, and what was lost meanwhile. */
export class StorageHealth {
  readonly #folder: string
  readonly #notices: Notices
  #state: 'well' | 'full' | 'failed' = 'well'
  /** What has been announced since the trouble began. */
  readonly #told = new Set<string>()
  #lostReported = 0

  constructor(folder: string | undefined, notices: Notices) {
    this.#folder = String(folder)
    this.#notices = notices
  }

  get failing(): boolean {
    return this.#state !== 'well'
  }

  full(): void {
    this.#enter('full', texts.full({ folder: this.#folder }))
  }

  failed(error: unknown): void {
    const message = texts.failing({ folder: this.#folder, cause: textOf(error) })
    if (this.#state === 'full') this.#announceOnce('storage:unsaved', message)
    this.#enter('failed', message)
  }

  displacing(): void {
    this.#announceOnce('storage:displacing', texts.displacing({ folder: this.#folder }))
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
    this.#notices.announce({ key: 'storage:lost', severity: 'warning', message: texts.lost({ count: lost }) })
  }

  #enter(state: 'full' | 'failed', message: Message): void {
    const wasWell = !this.failing
    this.#state = state
    if (wasWell) this.#notices.raise({ key: STORAGE_TROUBLE, severity: 'critical', message })
  }

  #announceOnce(key: string, message: Message): void {
    if (this.#told.has(key)) return
    this.#told.add(key)
    this.#notices.announce({ key, severity: 'critical', message })
  }
}
