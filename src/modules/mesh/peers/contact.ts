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
/** For one that is not online: it takes a handshake and a manifest, and a slow peer is better than none. */
const MEETING_TIMEOUT_MS = 30_000
const MAX_PING_BYTES = 1024

export interface ContactOptions {
  readonly credentials: Credentials
  readonly trust: Trust
  readonly clock: Clock
  /** Where the other side can reach this one, so that knowing one address is enough for both. */
  readonly ownPort: number
  readonly onChange: (contact: Contact) => void
}

/** An address at which there may be an agent or a hub. It finds out who, and keeps watch on them. */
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

  /** Reaches only the key pair that was last seen here, and only while it is trusted. */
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

  /** Looks now, rather than at the next turn. */
  probe(): void {
    this.#probeAgain = this.#probing
    if (!this.#probing && !this.#closed) void this.#probe()
  }

  /**
   * Its holder has called, and has restarted, moved or changed its key since the last probe. One card earns
   * one probe: a probe is a greeting too, and two agents that cannot read each other would never stop.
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
    // Whoever else asks for a probe in this turn gets this one.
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

  /** These two requests hold nothing of ours but a port, so anyone may get them. */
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
    // A call from here that this probe has confirmed can be heeded again, as after a partition.
    if (this.#greetedWith === shownBy(card)) this.#greetedWith = undefined
  }
}

function causeCodeOf(error: unknown): string | undefined {
  return error instanceof Error ? codeOf(error.cause) : undefined
}

function shownBy(card: Card | undefined): string {
  return `${card?.fingerprint} ${card?.instance} ${card?.proof}`
}
