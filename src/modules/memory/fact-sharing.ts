import * as v from 'valibot'
import type { Mesh } from '../mesh/api.ts'
import { type Cancel, withTimeout } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import { type Facts, MAX_FACT_LENGTH, MAX_SHARED_FACTS } from './facts.ts'

export const SHARED_FACTS_PATH = '/api/mesh/facts'

export const sharedFactsSchema = v.object({
  /** This rises with every change while the sender runs, so that a list which arrives late is ignored. */
  revision: v.pipe(v.number(), v.integer()),
  facts: v.pipe(
    v.array(v.pipe(v.string(), v.minLength(1), v.maxLength(MAX_FACT_LENGTH))),
    v.maxLength(MAX_SHARED_FACTS),
  ),
})

const SEND_TIMEOUT_MS = 10_000
const RETRY_MS = 15_000

type Parts = Uses<'clock' | 'log'> & { readonly facts: Facts; readonly mesh: Mesh }

/**
 * Gives each trusted agent the whole list of this agent's shared facts. A fact has one author, whose list is
 * the truth about it, so deletions need no record and two agents can never disagree about one fact.
 */
export class FactSharing {
  readonly #parts: Parts
  /** For each peer, the instance of it that has this revision or is being sent it. */
  readonly #sent = new Map<string, string>()
  readonly #received = new Map<string, { instance: string; revision: number }>()
  #revision = 0
  #subscriptions: Cancel[] = []
  #cancelRetry: Cancel | undefined

  constructor(parts: Parts) {
    this.#parts = parts
  }

  start(): void {
    const { facts, mesh } = this.#parts
    this.#subscriptions = [
      facts.sharedChanges.subscribe(() => {
        this.#revision++
        this.#sent.clear()
        this.#sendWhereDue()
      }),
      mesh.table.changes.subscribe(() => this.#sendWhereDue()),
      mesh.access.trust.changes.subscribe(() => this.#dropRevoked()),
    ]
    this.#sendWhereDue()
  }

  stop(): void {
    for (const cancel of this.#subscriptions.splice(0)) cancel()
    this.#cancelRetry?.()
  }

  async receive(
    from: { id: string; instance: string },
    { revision, facts }: v.InferOutput<typeof sharedFactsSchema>,
  ): Promise<void> {
    const last = this.#received.get(from.id)
    if (last?.instance === from.instance && last.revision > revision) return
    this.#received.set(from.id, { instance: from.instance, revision })
    await this.#parts.facts.mirror(from.id, facts)
  }

  #sendWhereDue(): void {
    const { facts, mesh, clock } = this.#parts
    const texts = facts.shared()
    if (!texts) return
    const body = { revision: this.#revision, facts: texts }
    for (const { id } of mesh.table.list().filter(peer => peer.trusted && peer.role === 'agent')) {
      const contact = mesh.contactsOf(id).find(link => link.online)
      if (!contact?.card || this.#sent.get(id) === contact.card.instance) continue
      this.#sent.set(id, contact.card.instance)
      withTimeout(clock, SEND_TIMEOUT_MS, signal =>
        contact.call({ method: 'PUT', path: SHARED_FACTS_PATH, body, signal }),
      ).catch(() => this.#retryLater(id))
    }
  }

  #retryLater(id: string): void {
    this.#sent.delete(id)
    if (this.#subscriptions.length === 0) return
    this.#cancelRetry ??= this.#parts.clock.after(RETRY_MS, () => {
      this.#cancelRetry = undefined
      this.#sendWhereDue()
    })
  }

  #dropRevoked(): void {
    const { facts, mesh, log } = this.#parts
    for (const source of facts.sources()) {
      if ((mesh.access.trust.holderOf(source)?.state ?? 'revoked') !== 'revoked') continue
      facts
        .mirror(source, [])
        .catch((error: unknown) =>
          log.warn("A revoked peer's facts could not be removed", { error: messageOf(error) }),
        )
    }
  }
}
