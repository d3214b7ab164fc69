import { type Address, hostAndPort } from '../../../base/protocol/address.ts'
import { MAX_MANIFEST_BYTES, MAX_STRANGERS_MANIFEST_BYTES } from '../../../base/protocol/limits.ts'
import {
  INTENT_PATH,
  type Manifest,
  MANIFEST_PATH,
  manifestSchema,
  PING_PATH,
  pingSchema,
} from '../../../base/protocol/manifest.ts'
import { validate } from '../../../base/protocol/validate.ts'
import type { Cancel, Clock } from '../../../base/clock.ts'
import { codeOf, messageOf } from '../../../base/errors.ts'
import { traceHeaders } from '../../../base/trace-id.ts'
import type { Card } from '../../../access/identity/card.ts'
import type { Credentials } from '../../../access/identity/credentials.ts'
import type { Trust } from '../../../access/identity/trust.ts'
import { type Link, PROBES, probeWait, type Send, type Source } from './link.ts'
import { isSilence, replyIn } from '../../../base/protocol/delivery.ts'
import { type SecureCall, SecureChannel } from '../../../access/secure-channel.ts'

/** On a slow link a probe gets this many round trips, since it may need a new connection. */
const PROBE_ROUND_TRIPS = 4
/** A peer that is not online gets this long for a handshake and a manifest, so a slow one is still found. */
const MEETING_TIMEOUT_MS = 30_000
const MAX_PING_BYTES = 1024

export interface ContactOptions {
  readonly credentials: Credentials
  readonly trust: Trust
  readonly clock: Clock
  /** This node's port. It is sent to the other side, so that only one side needs to know an address. */
  readonly ownPort: number
  readonly onChange: (contact: Contact) => void
}

/** An address at which there may be an agent or a hub. Probes find out who it is and whether it is up. */
export class Contact implements Link {
  readonly transport = 'https'
  readonly address: Address
  readonly url: string
  readonly sources = new Set<Source>()
  card: Card | undefined
  manifest: Manifest | undefined
  online = false
  load = 0
  roundTripMs = 0
  /** Probes that have failed in a row, and why the last did. */
  misses = 0
  problem: string | undefined
  readonly #options: ContactOptions
  readonly #channel: SecureChannel
  #rev: string | undefined
  #greetedWith: string | undefined
  #looking: AbortController | undefined
  #probing = false
  #probeAgain = false
  #cancelNext: Cancel = () => {}
  #closed = false

  constructor(address: Address, options: ContactOptions) {
    this.address = address
    this.url = `https://${hostAndPort(address)}`
    this.#options = options
    this.#channel = new SecureChannel(address, options.credentials)
  }

  readonly send: Send = async (envelope, signal) => {
    const headers = traceHeaders(envelope.traceId)
    const body = await this.call({ method: 'POST', path: INTENT_PATH, body: envelope, headers, signal })
    return replyIn(() => body)
  }

  /** A call reaches only the key pair that was last seen here, and only while that is trusted. */
  async call(request: Omit<SecureCall, 'accept'>): Promise<unknown> {
    const expected = this.card
    const accept = (card: Card): boolean =>
      card.fingerprint === expected?.fingerprint &&
      card.id === expected.id &&
      this.#options.trust.trusts(card)
    try {
      return await this.#channel.call({ ...request, accept })
    } catch (error) {
      if (isSilence(error)) this.probe()
      throw error
    }
  }

  /** Probes now, rather than at the next scheduled time. */
  probe(): void {
    this.#probeAgain = this.#probing
    if (!this.#probing && !this.#closed) void this.#probe()
  }

  /**
   * Handles a call from a peer that has restarted, moved or changed its key since the last probe. Each card
   * gets one probe: a probe also greets, so two agents that cannot read each other would never stop.
   */
  greeted(card: Card): void {
    if (shownBy(card) !== this.#greetedWith) this.probe()
    this.#greetedWith = shownBy(card)
  }

  /** Whether the last probe met the process that shows this card, under the same mesh key. */
  reaches(card: Card): boolean {
    return this.online && shownBy(card) === shownBy(this.card)
  }

  reconnect(): void {
    this.#channel.reset()
    this.probe()
  }

  close(): void {
    this.#closed = true
    this.#cancelNext()
    this.#looking?.abort()
    this.#channel.reset()
  }

  async #probe(): Promise<void> {
    const { clock, onChange } = this.#options
    this.#probing = true
    this.#cancelNext()
    // Waiting a moment lets other callers in the same tick share this probe.
    await Promise.resolve()
    this.#probeAgain = false
    if (this.#closed) return
    const looking = (this.#looking = new AbortController())
    const usual = Math.max(PROBES.timeoutMs, PROBE_ROUND_TRIPS * this.roundTripMs)
    const cancelTimeout = clock.after(Math.min(this.online ? usual : Infinity, MEETING_TIMEOUT_MS), () =>
      looking.abort(),
    )
    try {
      await this.#look(looking.signal)
      Object.assign(this, { online: true, misses: 0, problem: undefined })
    } catch (error) {
      const refused = causeCodeOf(error) === 'ECONNREFUSED'
      if (++this.misses >= PROBES.missesUntilOffline || refused) this.online = false
      this.problem = messageOf(error)
    }
    cancelTimeout()
    this.#probing = false
    if (this.#closed) return this.#channel.reset()
    const wait = probeWait(this.misses)
    this.#cancelNext = clock.after(this.#probeAgain ? 0 : wait, () => this.probe())
    onChange(this)
  }

  /** These two requests reveal only our port, so they may be sent to an untrusted peer. */
  async #look(signal: AbortSignal): Promise<void> {
    let card: Card | undefined
    let sentAt = 0
    const { clock } = this.#options
    const accept = (shown: Card): boolean => {
      sentAt = clock.monotonic()
      return (card ??= shown).instance === shown.instance && card.fingerprint === shown.fingerprint
    }
    const get = (path: string, maxBytes: number): Promise<unknown> =>
      this.#channel.call({ method: 'GET', path, signal, accept, maxBytes })
    const { rev, load } = validate(
      pingSchema,
      await get(`${PING_PATH}?port=${this.#options.ownPort}`, MAX_PING_BYTES),
    )
    this.roundTripMs = clock.monotonic() - sentAt
    const trusted = card !== undefined && this.#options.trust.isFamiliar(card)
    const read = (): Promise<Manifest | undefined> =>
      get(MANIFEST_PATH, trusted ? MAX_MANIFEST_BYTES : MAX_STRANGERS_MANIFEST_BYTES).then(
        body => validate(manifestSchema, body),
        (error: unknown) => {
          if (trusted || causeCodeOf(error) !== 'REPLY_TOO_LARGE') throw error
          return undefined
        },
      )
    const unchanged = rev === this.#rev && card?.fingerprint === this.card?.fingerprint
    const manifest = unchanged && (this.manifest || !trusted) ? this.manifest : await read()
    if (manifest && manifest.agentId !== card?.id)
      throw new Error('Its manifest names another agent than its certificate.')
    Object.assign(this, { card, manifest, load })
    this.#rev = rev
    // The probe has confirmed the greeting, so a later one, as after a partition, may cause a probe again.
    if (this.#greetedWith === shownBy(card)) this.#greetedWith = undefined
  }
}

function causeCodeOf(error: unknown): string | undefined {
  return error instanceof Error ? codeOf(error.cause) : undefined
}

function shownBy(card: Card | undefined): string {
  return `${card?.fingerprint} ${card?.instance} ${card?.proof}`
}
