import { hash } from 'node:crypto'
import { isTrusted } from '../access/identity/trust.ts'
import type { Access } from '../access/access.ts'
import { postJson } from '../base/outbox/post.ts'
import { notDelivered } from '../base/protocol/delivery.ts'
import type { Reply } from '../base/protocol/envelope.ts'
import { HerculesError } from '../base/errors.ts'
import type { Schema } from '../base/store/schema.ts'
import type { Uses } from '../base/services.ts'

export const laterRepliesSchema: Schema = {
  service: 'later-replies',
  migrations: [
    'CREATE TABLE promised_replies (id INTEGER PRIMARY KEY, destination TEXT NOT NULL, fallback TEXT NOT NULL)',
  ],
}

const PREFIX = 'reply '
/** This destination stands for the peer's own callback route, whose address is looked up when sending. */
const ITSELF = 'itself'
const MAX_PROMISED = 100
const TOO_BUSY = `${MAX_PROMISED} answers are being worked on. Wait for some of them.`

/** A way to answer a caller at its own callback route, wherever the caller is by then. */
export interface ReplyChannel {
  isRouteOf(callerId: string, url: string): boolean
  send(callerId: string, reply: Reply, signal: AbortSignal): Promise<void>
}

type Promised = { id: number; destination: string; fallback: string }

interface Parts extends Uses<'store' | 'timeline' | 'outbox'> {
  readonly access: Access
  readonly replyChannel: () => ReplyChannel | undefined
}

/** Handles `replyTo`: accepts a request now, and sends the answer by outbox to a registered address. */
export class LaterReplies {
  readonly #parts: Parts
  readonly #routed = new Set<string>()

  constructor(parts: Parts) {
    this.#parts = parts
    for (const { destination } of parts.outbox.status())
      if (destination.startsWith(PREFIX)) this.#route(destination)
    const promised = parts.store.all<Promised>('SELECT * FROM promised_replies')
    for (const { id, destination, fallback } of promised) {
      this.#route(destination)
      this.#deliver(id, destination, fallback)
    }
  }

  /** Throws FORBIDDEN for an address that is not the caller's. */
  destinationOf(callerId: string, replyTo: string): string {
    const url = URL.canParse(replyTo) ? new URL(replyTo) : undefined
    const registered = url && this.#registered(callerId).find(address => address === url.href)
    if (registered) return `${PREFIX}${callerId} ${nameOf(registered)}`
    if (url && this.#parts.replyChannel()?.isRouteOf(callerId, replyTo))
      return `${PREFIX}${callerId} ${ITSELF}`
    throw new HerculesError(
      'FORBIDDEN',
      `This replyTo address is not registered for ${callerId}. Add it to replyTo under access in the profile.`,
    )
  }

  /** Stores `fallback`, which is sent if the agent dies, and returns a function that sends the real reply. */
  async promise(destination: string, fallback: Reply): Promise<(reply: Reply) => void> {
    const { store } = this.#parts
    const id = await store.commit(() => {
      if ((store.get<{ n: number }>('SELECT count(*) AS n FROM promised_replies')?.n ?? 0) >= MAX_PROMISED)
        throw new HerculesError('TOO_MANY', TOO_BUSY)
      const sql = 'INSERT INTO promised_replies (destination, fallback) VALUES (?, ?)'
      return Number(store.run(sql, destination, JSON.stringify(fallback)).lastInsertRowid)
    })
    this.#route(destination)
    return reply => this.#deliver(id, destination, JSON.stringify(reply))
  }

  #deliver(id: number, destination: string, body: string): void {
    const { store, timeline, outbox } = this.#parts
    outbox.add({ destination, ...timeline.stamp(), urgent: false, body })
    void store.keep(() => store.run('DELETE FROM promised_replies WHERE id = ?', id))
  }

  #route(destination: string): void {
    if (this.#routed.has(destination)) return
    this.#routed.add(destination)
    const [, callerId = '', place = ''] = destination.split(' ')
    this.#parts.outbox.route(destination, {
      send: ({ body }, signal) => this.#send(callerId, place, JSON.parse(body) as Reply, signal),
    })
  }

  async #send(callerId: string, place: string, reply: Reply, signal: AbortSignal): Promise<void> {
    const url = this.#registered(callerId).find(address => nameOf(address) === place)
    if (!url && place !== ITSELF) throw new HerculesError('REJECTED', 'The address is no longer registered.')
    this.#checkStillWelcome(callerId)
    if (url) return postJson({ url, traceId: reply.traceId }, reply, signal)
    const way = this.#parts.replyChannel()
    if (!way) throw notDelivered('There is no way to the peer yet.')
    await way.send(callerId, reply, signal)
  }

  /** Checks that the caller still has access. A peer with an old mesh key is answered once it catches up. */
  #checkStillWelcome(callerId: string): void {
    const { keys, trust } = this.#parts.access
    const [kind, name] = callerId.split(':')
    if (name === undefined) return
    const known = kind === 'key' ? undefined : trust.holderOf(name)
    const gone = kind === 'key' ? !keys.has(name) : !known || known.state === 'revoked'
    if (gone) throw new HerculesError('REJECTED', `${callerId} has been revoked.`)
    if (known && !isTrusted(trust.lastStandingOf(known)))
      throw notDelivered(`${callerId} is not trusted at present.`)
  }

  #registered(callerId: string): string[] {
    return this.#parts.access.rules.replyAddressesOf(callerId).map(address => new URL(address).href)
  }
}

/** Names an address without its path, because the outbox logs names and a webhook's path is often secret. */
function nameOf(address: string): string {
  return `${new URL(address).host}/${hash('sha256', address).slice(0, 12)}`
}
