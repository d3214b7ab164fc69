import type { Envelope, Reply } from '../../../base/protocol/envelope.ts'
import type { Manifest } from '../../../base/protocol/manifest.ts'
import type { Card } from '../../../access/identity/card.ts'
import { doubled } from '../../../base/backoff.ts'

/** These timings mark a peer that falls silent on a fast link as offline within 30 s. */
export const PROBES = { timeoutMs: 5000, everyMs: 10_000, firstRetryMs: 500, missesUntilOffline: 3 }

export type Source = 'static' | 'mdns' | 'registry' | 'nats' | 'inbound' | 'remembered'

/**
 * Fails with a `HerculesError`: NOT_DELIVERED if the peer certainly did not get the envelope, NO_REPLY if
 * it may have, or the peer's own code (UNAUTHORIZED, TOO_MANY, CONFLICT, BAD_REQUEST…) if it turned it away.
 */
export type Send = (envelope: Envelope, signal: AbortSignal) => Promise<Reply>

/** One way to reach one process. Whoever finds it keeps it up to date and tells the peer table. */
export interface Link {
  readonly transport: 'https' | 'grpc' | 'nats'
  /** The address is only shown to people. */
  readonly url: string
  readonly sources: ReadonlySet<Source>
  /** The card that the peer proved with its private key. It is undefined until the first contact. */
  readonly card: Card | undefined
  readonly manifest: Manifest | undefined
  readonly online: boolean
  /** Contacts that have failed in a row, where the transport counts them. */
  readonly misses?: number
  /** How long it took to answer the last probe, where the transport measures that. */
  readonly roundTripMs?: number
  /** How many requests the peer had under way at the last contact. */
  readonly load: number
  /** Sends only to the holder of `card`, and only while that card is trusted. */
  readonly send: Send
}

/** The wait before a link's next probe, after so many have failed in a row. */
export function probeWait(misses: number): number {
  return misses === 0 ? PROBES.everyMs : doubled(misses - 1, PROBES.firstRetryMs, PROBES.everyMs)
}
