import { readOnly } from '../../base/protocol/rights.ts'
import type { Envelope } from '../../base/protocol/envelope.ts'
import type { Manifest } from '../../base/protocol/manifest.ts'
import { keepNewest } from '../../base/bounded.ts'
import { withTimeout } from '../../base/clock.ts'
import type { Card } from '../../access/identity/card.ts'
import type { Peer } from '../mesh/api.ts'
import { type Announced, type ExchangeParts, greet } from './exchange.ts'

/** Anyone can join a queue and stay silent, so the router's own choice is used after this short wait. */
const VOLUNTEER_TIMEOUT_MS = 300
const REQUESTS_REMEMBERED = 1024

/** Lists the peers that may answer in place of the one with `manifest`. A command has none. */
export type StandIns = (envelope: Envelope, manifest: Manifest) => readonly Peer[]

/**
 * Lets the server spread questions over the members of a group. A command never takes the queue: members do
 * not share their memory of request ids, so it and its retries must go to the one that the router chose.
 */
export class QueueGroups {
  readonly #parts: ExchangeParts
  readonly #standIns: StandIns
  /** How often each recent request has been sent to a member. */
  readonly #sent = new Map<string, number>()

  constructor(parts: ExchangeParts, standIns: StandIns) {
    this.#parts = parts
    this.#standIns = standIns
  }

  /** Undefined if the envelope is for the chosen member alone. */
  async share(
    envelope: Envelope,
    chosen: { manifest: Manifest | undefined; rev: string | undefined },
    signal: AbortSignal,
  ): Promise<{ to: Announced; envelope: Envelope } | undefined> {
    const { manifest, rev } = chosen
    const { requestId, origin } = envelope
    if (manifest?.group === undefined || !origin || this.#count(requestId) > 1) return undefined
    const { group } = manifest
    const members = this.#standIns(envelope, manifest).filter(peer => peer.manifest?.group === group)
    if (members.length < 2 || signal.aborted) return undefined
    const to = await this.#volunteer(group, rev, members)
    // A request that was sent again meanwhile is a fan-out, which needs each member's own answer.
    if (!to || this.#sent.get(requestId) !== 1) return undefined
    if (to.card.id === manifest.agentId) return { to, envelope }
    // Even if the sentence was misjudged here, the stand-in has no right to act on it.
    const rights = readOnly(origin.rights)
    return { to, envelope: { ...envelope, origin: { ...origin, rights } } }
  }

  #volunteer(
    group: string,
    rev: string | undefined,
    members: readonly Peer[],
  ): Promise<Announced | undefined> {
    const { bus, clock } = this.#parts
    const from = (card: Card): boolean =>
      members.some(({ id, fingerprint }) => id === card.id && fingerprint === card.fingerprint)
    const subject = bus.subjects.group(group)
    return withTimeout(clock, VOLUNTEER_TIMEOUT_MS, signal =>
      greet(bus, { subject, rev, signal, from }),
    ).catch(() => undefined)
  }

  #count(requestId: string): number {
    const count = (this.#sent.get(requestId) ?? 0) + 1
    this.#sent.set(requestId, count)
    keepNewest(this.#sent, REQUESTS_REMEMBERED)
    return count
  }
}
