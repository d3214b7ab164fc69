import { LINK_TIMEOUT_MS, INTRODUCE } from '../protocol/link.ts'
import type { Cancel } from '../../../base/clock.ts'
import { HOUR } from '../../../base/duration.ts'
import { messageOf } from '../../../base/errors.ts'
import type { Log } from '../../../base/log.ts'
import type { BaseParts } from './parts.ts'

/** Each loads the base, so it is called only when there is work for it. */
interface BaseWork {
  readonly takeDigest: () => Promise<unknown>
  readonly reviewProposals: () => Promise<void>
}

/** Keeps the hub told about this agent, and takes a digest when one is due. With no link it does nothing at all. */
export class HubVisits {
  readonly #parts: BaseParts & { readonly log: Log }
  readonly #base: BaseWork
  #cancel: Cancel = () => {}
  #stopped = false

  constructor(parts: BaseParts & { readonly log: Log }, base: BaseWork) {
    this.#parts = parts
    this.#base = base
  }

  /** For when the link has come up, or the profile has changed. */
  visit(): void {
    const { link, log, clock, config } = this.#parts
    if (this.#stopped || link.hubId === undefined) return
    const comeBackIn = (ms: number): void => {
      this.#cancel()
      if (!this.#stopped) this.#cancel = clock.after(ms, () => this.visit())
    }
    this.#introduceAndTake().then(comeBackIn, (error: unknown) => {
      if (!this.#stopped) log.warn('The garden could not visit the hub', { error: messageOf(error) })
      comeBackIn(Math.min(HOUR, config().digestEvery))
    })
  }

  /** Drops the proposals whose items have been withdrawn. */
  async review(): Promise<void> {
    const isAnyWaiting = this.#parts.store.get(
      "SELECT 1 FROM garden_proposals WHERE viaHub AND state = 'pending'",
    )
    if (isAnyWaiting) await this.#base.reviewProposals()
  }

  stop(): void {
    this.#stopped = true
    this.#cancel()
  }

  /** Resolves to the time until the next digest. That outlasts restarts, so a crash loop brings no more of them. */
  async #introduceAndTake(): Promise<number> {
    const { link, store, timeline, config, introduction } = this.#parts
    await link.call(INTRODUCE, introduction(), { timeoutMs: LINK_TIMEOUT_MS })
    const { digestEvery, proposalsPerDigest } = config()
    const last = store.get<{ steady: number }>(
      'SELECT steady FROM garden_digests WHERE hub = ?',
      link.hubId ?? '',
    )
    const left = last ? last.steady + digestEvery - timeline.steady() : 0
    // A digest reviews the proposals itself.
    await (left <= 0 && proposalsPerDigest > 0 ? this.#base.takeDigest() : this.review())
    return left > 0 ? Math.min(left, digestEvery) : digestEvery
  }
}
