import type { Mesh } from '../mesh/mesh.ts'
import { Contact } from '../mesh/peers/contact.ts'
import type { Outbox } from '../outbox/outbox.ts'
import { postJson } from '../outbox/post.ts'
import { addressOf, hostAndPort } from '../protocol/address.ts'
import type { Reply } from '../protocol/envelope.ts'
import { AGENT_PORT, CALLBACK_PATH } from '../protocol/manifest.ts'
import { HerculesError } from '../runtime/errors.ts'
import type { Schema } from '../store/schema.ts'
import type { Store } from '../store/store.ts'
import type { Timeline } from '../store/timeline.ts'

export const laterRepliesSchema: Schema = {
  service: 'later-replies',
  migrations: [
    'CREATE TABLE promised_replies (id INTEGER PRIMARY KEY, destination TEXT NOT NULL, fallback TEXT NOT NULL)',
  ],
}

const PREFIX = 'reply '
/** In place of an address: the peer's own callback route, wherever the peer is by then. */
const ITSELF = 'itself'
const MAX_PROMISED = 100

/** `replyTo`: a request is accepted now, and its answer goes through the outbox to an address registered for the caller. */
export class LaterReplies {
  readonly #parts: { store: Store; timeline: Timeline; outbox: Outbox; mesh: Mesh }
  readonly #routed = new Set<string>()

  constructor(parts: { store: Store; timeline: Timeline; outbox: Outbox; mesh: Mesh }) {
    this.#parts = parts
    for (const { destination } of parts.outbox.status())
      if (destination.startsWith(PREFIX)) this.#route(destination)
    const sql = 'SELECT * FROM promised_replies'
    for (const { id, destination, fallback } of parts.store.all<{
      id: number
      destination: string
      fallback: string
    }>(sql)) {
      this.#deliver(id, destination, fallback)
    }
  }

  /** Throws FORBIDDEN for an address that is not the caller's. */
  destinationOf(callerId: string, replyTo: string): string {
    const url = URL.canParse(replyTo) ? new URL(replyTo) : undefined
    const registered = url && this.#registered(callerId).find(address => address === url.href)
    if (registered) return `${PREFIX}${callerId} ${registered}`
    const at = url?.pathname === CALLBACK_PATH ? hostAndPort(addressOf(replyTo, AGENT_PORT)) : undefined
    if (this.#contactsOf(callerId).some(contact => hostAndPort(contact.address) === at))
      return `${PREFIX}${callerId} ${ITSELF}`
    throw new HerculesError(
      'FORBIDDEN',
      `This replyTo address is not registered for ${callerId}. Add it to replyTo under access in the profile.`,
    )
  }

  /** Resolves, once the promise is on disk, to the way to keep it. If the agent dies first, `fallback` is sent. */
  async promise(destination: string, fallback: Reply): Promise<(reply: Reply) => void> {
    const { store } = this.#parts
    const id = await store.commit(() => {
      if ((store.get<{ n: number }>('SELECT count(*) AS n FROM promised_replies')?.n ?? 0) >= MAX_PROMISED) {
        throw new HerculesError(
          'TOO_MANY',
          `${MAX_PROMISED} answers are being worked on. Wait for some of them.`,
        )
      }
      const sql = 'INSERT INTO promised_replies (destination, fallback) VALUES (?, ?)'
      return Number(store.run(sql, destination, JSON.stringify(fallback)).lastInsertRowid)
    })
    return reply => this.#deliver(id, destination, JSON.stringify(reply))
  }

  #deliver(id: number, destination: string, body: string): void {
    const { store, timeline, outbox } = this.#parts
    this.#route(destination)
    outbox.add({ destination, ...timeline.stamp(), urgent: false, body })
    void store.keep(() => store.run('DELETE FROM promised_replies WHERE id = ?', id))
  }

  #route(destination: string): void {
    if (this.#routed.has(destination)) return
    this.#routed.add(destination)
    const [, callerId = '', url = ''] = destination.split(' ')
    this.#parts.outbox.route(destination, {
      send: async ({ body: text }, signal) => {
        const body = JSON.parse(text) as Reply
        if (url !== ITSELF) {
          if (this.#registered(callerId).includes(url)) return postJson({ url }, body, signal)
          throw new HerculesError('REJECTED', 'The address is no longer registered.')
        }
        const contact = this.#contactsOf(callerId).find(({ online }) => online)
        if (!contact) throw new HerculesError('NOT_DELIVERED', 'The peer is offline or no longer trusted.')
        await contact.call({ method: 'POST', path: CALLBACK_PATH, body, signal })
      },
    })
  }

  #registered(callerId: string): string[] {
    return this.#parts.mesh.access.replyAddressesOf(callerId).map(address => new URL(address).href)
  }

  #contactsOf(callerId: string): Contact[] {
    const [kind, id = ''] = callerId.split(':')
    const peer = kind === 'peer' || kind === 'hub' ? this.#parts.mesh.table.trusted(id) : undefined
    return peer?.links.filter(link => link instanceof Contact) ?? []
  }
}
