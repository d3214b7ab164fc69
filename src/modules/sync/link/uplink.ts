import type { Mesh } from '../../mesh/api.ts'
import { notDelivered } from '../../../base/protocol/delivery.ts'
import { Backoff } from '../../../base/backoff.ts'
import type { Cancel } from '../../../base/clock.ts'
import { MINUTE, SECOND } from '../../../base/duration.ts'
import { messageOf } from '../../../base/errors.ts'
import { Topic } from '../../../base/topic.ts'
import type { Uses } from '../../../base/services.ts'
import { CallChannel, type CallOptions, type Connection, type LinkHandler } from './call-channel.ts'

/** A link that dies younger than this does not reset the back-off. */
const HEALTHY_AFTER_MS = MINUTE

/** The back-off for a hub that is away, or that cannot take the agent's records. */
export const hubBackoff = (): Backoff => new Backoff(SECOND, 30 * SECOND)

/** Connects to the hub, or returns a text that says why there is none to dial until the peers change. */
export type Dial = () => Promise<Connection> | string

export interface UplinkOptions extends Uses<'clock' | 'log'> {
  readonly mesh: Pick<Mesh, 'table' | 'access'>
}

/**
 * Keeps a link to the hub. With no hub to dial it sets no timer.
 * A call fails with NOT_DELIVERED, NO_REPLY or the hub's own code.
 */
export class Uplink {
  readonly opened: Topic<void>
  /** Why there is no link. */
  problem: string | undefined
  readonly #options: UplinkOptions
  readonly #handlers = new Map<string, LinkHandler>()
  readonly #backoff = hubBackoff()
  #dial: Dial | undefined
  #channel: CallChannel | undefined
  #idle = true
  #cancelRetry: Cancel = () => {}

  constructor(options: UplinkOptions) {
    this.#options = options
    this.opened = new Topic(options.log)
    options.mesh.table.changes.subscribe(() => {
      this.#channel?.checkTrust()
      if (this.#idle) void this.#connect()
    })
  }

  /** It is undefined while there is no link. */
  get hubId(): string | undefined {
    return this.#channel?.isOpen ? this.#channel.id : undefined
  }

  async call(method: string, params: unknown, options: CallOptions): Promise<unknown> {
    if (!this.#channel) throw notDelivered(`There is no link to a hub. ${this.problem ?? ''}`.trim())
    return this.#channel.call(method, params, options)
  }

  handle(method: string, handler: LinkHandler): void {
    this.#handlers.set(method, handler)
  }

  start(dial: Dial): void {
    this.#dial = dial
    void this.#connect()
  }

  stop(): void {
    this.#dial = undefined
    this.#cancelRetry()
    this.#channel?.close('The agent is stopping.')
  }

  async #connect(): Promise<void> {
    const attempt = this.#dial?.()
    this.#idle = typeof attempt !== 'object'
    if (typeof attempt !== 'object') {
      this.problem = attempt
      return
    }
    try {
      const connection = await attempt
      if (this.#dial) this.#open(connection)
      else connection.wire.close()
    } catch (error) {
      this.#retry(messageOf(error))
    }
  }

  #open(connection: Connection): void {
    const { mesh, clock, log } = this.#options
    this.#channel = new CallChannel(connection, {
      handlers: this.#handlers,
      admit: caller => mesh.access.meter.admit(caller),
      clock,
      log,
      onOpen: () => {
        this.problem = undefined
        log.info('Linked to the hub', { hub: connection.id })
        this.opened.publish()
      },
      onClose: why => {
        if (this.#channel && this.#channel.age >= HEALTHY_AFTER_MS) this.#backoff.reset()
        this.#channel = undefined
        this.#retry(why)
      },
    })
  }

  #retry(problem: string): void {
    if (!this.#dial) return
    const { clock, log } = this.#options
    if (problem !== this.problem) log.warn('There is no link to the hub', { problem })
    this.problem = problem
    this.#cancelRetry = clock.after(this.#backoff.next(), () => void this.#connect())
  }
}
