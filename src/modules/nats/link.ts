import { MAX_STRANGERS_MANIFEST_BYTES } from '../../base/protocol/limits.ts'
import type { Manifest } from '../../base/protocol/manifest.ts'
import { type Cancel, withTimeout } from '../../base/clock.ts'
import { codeOf, messageOf } from '../../base/errors.ts'
import type { Card } from '../../access/identity/card.ts'
import { type Link, PROBES, probeWait, type Send, type Source } from '../mesh/api.ts'
import { notDelivered } from '../../base/protocol/delivery.ts'
import { type Announced, deliver, type ExchangeParts, greet } from './exchange.ts'
import type { QueueGroups } from './queue-groups.ts'

const DOUBT_MS = 1000

export interface NatsLinkOptions extends ExchangeParts {
  readonly groups: QueueGroups
  readonly onChange: (link: NatsLink) => void
}

/** A process that has been heard of on NATS. It has no card until it has answered a hello of ours. */
export class NatsLink implements Link {
  readonly transport = 'nats'
  readonly sources: ReadonlySet<Source> = new Set(['nats'])
  readonly subject: string
  readonly url: string
  card: Card | undefined
  manifest: Manifest | undefined
  online = false
  load = 0
  roundTripMs = 0
  /** Probes that have failed in a row. */
  misses = 0
  /** The card that a message named. It is unproved, since the message may be a replay. */
  readonly #claimed: Card
  readonly #options: NatsLinkOptions
  #rev: string | undefined
  #probing: AbortController | undefined
  #cancelNext: Cancel = () => {}
  #cancelDoubt: Cancel = () => {}
  #closed = false

  constructor(claimed: Card, options: NatsLinkOptions) {
    this.#claimed = claimed
    this.#options = options
    this.subject = options.bus.subjects.of(claimed)
    this.url = `nats:${this.subject}`
  }

  readonly send: Send = async (envelope, signal) => {
    const { clock, groups } = this.#options
    const startedAt = clock.monotonic()
    const shared = await groups.share(envelope, { manifest: this.manifest, rev: this.#rev }, signal)
    if (shared) return deliver({ ...shared, startedAt, signal }, this.#options)
    const to = await this.#greet(signal).catch((error: unknown) => {
      // The probe is delayed, since a peer that is moving to another server is back in a moment.
      this.#probeAfter(PROBES.firstRetryMs)
      throw notDelivered(messageOf(error))
    })
    return deliver({ to, envelope, startedAt, signal }, this.#options)
  }

  /** Probes now, rather than at the next scheduled time. */
  probe(): void {
    if (!this.#probing && !this.#closed) void this.#probe()
  }

  /** Marks the peer offline unless it answers soon. A bounce may never come if someone subscribes to all. */
  doubt(): void {
    this.#cancelDoubt()
    this.#cancelDoubt = this.#options.clock.after(DOUBT_MS, () => {
      this.online = false
      this.#options.onChange(this)
    })
    this.probe()
  }

  close(): void {
    this.#closed = true
    this.#cancelDoubt()
    this.#cancelNext()
    this.#probing?.abort()
  }

  async #probe(): Promise<void> {
    const { clock, onChange } = this.#options
    const probing = (this.#probing = new AbortController())
    this.#cancelNext()
    const startedAt = clock.monotonic()
    try {
      await withTimeout(clock, PROBES.timeoutMs, signal => {
        signal.addEventListener('abort', () => probing.abort())
        return this.#greet(probing.signal).then(announced => this.#note(announced))
      })
      this.roundTripMs = clock.monotonic() - startedAt
    } catch (error) {
      if (++this.misses >= PROBES.missesUntilOffline || codeOf(error) === 'BOUNCED') this.online = false
    }
    this.#probing = undefined
    if (this.#closed) return
    this.#probeAfter(probeWait(this.misses))
    onChange(this)
  }

  #probeAfter(ms: number): void {
    this.#cancelNext()
    if (!this.#closed) this.#cancelNext = this.#options.clock.after(ms, () => this.probe())
  }

  #greet(signal: AbortSignal): Promise<Announced> {
    const from = (card: Card): boolean =>
      (['fingerprint', 'instance', 'id'] as const).every(key => card[key] === this.#claimed[key])
    return greet(this.#options.bus, { subject: this.subject, rev: this.#rev, signal, from })
  }

  #note({ card, message: { rev, load, manifest = this.manifest } }: Announced): void {
    if (manifest?.agentId !== card.id)
      throw new Error('Its manifest names another agent than its certificate.')
    const kept =
      this.#options.trust.isFamiliar(card) || JSON.stringify(manifest).length <= MAX_STRANGERS_MANIFEST_BYTES
    Object.assign(this, { card, manifest: kept ? manifest : undefined, load, online: true, misses: 0 })
    this.#rev = kept ? rev : undefined
    this.#cancelDoubt()
  }
}
