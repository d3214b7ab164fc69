import type { Presented } from '../../access/authenticator.ts'
import type { Mesh } from '../mesh/api.ts'
import { notDelivered } from '../../base/protocol/delivery.ts'
import type { Caller } from '../../access/caller.ts'
import {
  type CallOptions,
  type Connection,
  keyNameOf,
  type LinkHandler,
  PUSH_METHOD,
  RESUME_METHOD,
  CallChannel,
} from '../sync/api.ts'
import { HerculesError } from '../../base/errors.ts'
import { Topic } from '../../base/topic.ts'
import type { Uses } from '../../base/services.ts'
import { Strangers } from './strangers.ts'
import { texts } from './texts.ts'

/** These calls are not rate-limited: the disk paces them, and a returning fleet would use up the limit. */
const UNMETERED: readonly string[] = [RESUME_METHOD, PUSH_METHOD]

export interface LinksOptions extends Uses<'clock' | 'log'> {
  readonly mesh: Mesh
}

/** The links that agents have opened, one for each. */
export class Links {
  readonly opened: Topic<string>
  /** Fires when a link closes, with how long its agent had been silent. */
  readonly closed: Topic<{ agentId: string; silence: number }>
  readonly #options: LinksOptions
  readonly #handlers = new Map<string, LinkHandler>()
  readonly #channels = new Map<string, CallChannel>()
  readonly #strangers: Strangers

  constructor(options: LinksOptions) {
    const { mesh, log } = options
    this.#options = options
    this.opened = new Topic(log)
    this.closed = new Topic(log)
    this.#strangers = new Strangers(options)
    for (const { changes } of [mesh.access.trust, mesh.access.keys])
      changes.subscribe(() => this.#channels.forEach(channel => channel.checkTrust()))
  }

  /** Throws unless the credential is that agent's own. */
  admit(agentId: string, presented: Presented & { from: string }): Omit<Connection, 'wire'> {
    if (presented.card && presented.key === undefined) this.#strangers.note(presented.card, presented.from)
    const identify = (): Caller => this.#identify(agentId, presented)
    identify()
    return { id: agentId, identify }
  }

  accept(connection: Connection): void {
    const { mesh, clock, log } = this.#options
    const { id: agentId } = connection
    this.close(agentId, 'It has opened another link.')
    const channel: CallChannel = new CallChannel(connection, {
      handlers: this.#handlers,
      admit: (caller, method) => UNMETERED.includes(method) || mesh.access.meter.admit(caller),
      clock,
      log,
      onOpen: () => this.opened.publish(agentId),
      onClose: () => {
        this.#channels.delete(agentId)
        this.closed.publish({ agentId, silence: channel.silence })
      },
    })
    this.#channels.set(agentId, channel)
  }

  isOnline(agentId: string): boolean {
    return this.#channels.get(agentId)?.isOpen ?? false
  }

  /** Ms since a linked agent was last heard. */
  silenceOf(agentId: string): number | undefined {
    return this.#channels.get(agentId)?.silence
  }

  async call(agentId: string, method: string, params: unknown, options: CallOptions): Promise<unknown> {
    const channel = this.#channels.get(agentId)
    if (!channel) throw notDelivered(texts.noLink({ id: agentId.slice(0, 64) }))
    return channel.call(method, params, options)
  }

  handle(method: string, handler: LinkHandler): void {
    this.#handlers.set(method, handler)
  }

  close(agentId: string, why: string): void {
    this.#channels.get(agentId)?.close(why)
  }

  stop(): void {
    this.#strangers.clear()
    for (const channel of this.#channels.values()) channel.close('The hub is stopping.')
  }

  /** An id has one credential: the key that the owner named for it, or else the certificate that holds it. */
  #identify(agentId: string, presented: Presented): Caller {
    const { authenticator, keys } = this.#options.mesh.access
    const caller = authenticator.identify(presented)
    const keyName = keyNameOf(agentId.slice(0, 64))
    const keyed = keys.list().some(({ name }) => name === keyName)
    if (caller.id === (keyed ? `key:${keyName}` : `peer:${agentId}`)) return caller
    const fix = keyed
      ? `Only the key named ${keyName} may: set it as hub.apiKey, or revoke it.`
      : `Use its own certificate, or add a key named ${keyName} on the hub and set it as hub.apiKey.`
    throw new HerculesError('FORBIDDEN', `${caller.id} may not link as ${agentId.slice(0, 64)}. ${fix}`)
  }
}
