import type { Approvals } from '../../approvals/approvals.ts'
import type { Cancel, Clock } from '../../runtime/clock.ts'
import { DAY } from '../../runtime/duration.ts'
import { messageOf } from '../../runtime/errors.ts'
import type { Log } from '../../runtime/log.ts'
import type { Notices } from '../../runtime/notices.ts'
import type { Party, Trust } from '../identity/trust.ts'
import { Contact } from './contact.ts'
import type { Peer, PeerTable } from './peer-table.ts'

const APPROVAL_TTL_MS = DAY
/** Strangers must not be able to fill the owner's inbox. */
const MOST_PEERS_WAITING = 10
/** Longer than a probe of an address that has just been left can take to fail. */
const CLONE_CONFIRMED_MS = 35_000

export interface WatchOptions {
  readonly ownId: string
  readonly table: PeerTable
  readonly trust: Trust
  readonly approvals: Approvals
  readonly notices: Notices
  readonly clock: Clock
  readonly log: Log
}

/** Tells the owner what the peer table shows: who asks to be trusted, and which cards are clones. */
export class PeerWatch {
  readonly #options: WatchOptions
  /** When each fingerprint was offered for approval. */
  readonly #offered = new Map<string, number>()
  readonly #suspected = new Map<string, Cancel>()
  readonly #unsubscribe: Cancel

  constructor(options: WatchOptions) {
    this.#options = options
    // The last run may have left this alert. If the copy is still there, it is raised again.
    options.notices.resolve(`mesh:clone:${options.ownId}`)
    this.#unsubscribe = options.table.changes.subscribe(() => this.#review())
  }

  stop(): void {
    this.#unsubscribe()
    for (const cancel of this.#suspected.values()) cancel()
  }

  #review(): void {
    const { table, trust, approvals } = this.#options
    const peers = table.list()
    for (const peer of peers.filter(({ online }) => online)) {
      if (peer.trusted) this.#remember(peer)
      else if (['stranger', 'impostor'].includes(peer.standing) && !trust.wasRejected(peer)) this.#offer(peer)
    }
    for (const { id, fingerprint, role } of peers.filter(
      peer => peer.trusted && this.#offered.delete(peer.fingerprint),
    )) {
      approvals.withdraw('peer', { id, role, fingerprint } satisfies Party)
    }
    for (const peer of peers.filter(({ trusted, standing }) => trusted || standing === 'twin'))
      this.#watchForClone(peer)
  }

  #remember({ fingerprint, manifest, links }: Peer): void {
    const address = links.find(link => link instanceof Contact && link.online) as Contact | undefined
    this.#options.trust.noteSeen(fingerprint, {
      address: address ? JSON.stringify(address.address) : null,
      manifest: manifest ? JSON.stringify(manifest) : null,
    })
  }

  #offer({ id, role, fingerprint, standing, links }: Peer): void {
    const { approvals, clock, log } = this.#options
    for (const [key, at] of this.#offered)
      if (clock.monotonic() - at > APPROVAL_TTL_MS) this.#offered.delete(key)
    if (this.#offered.has(fingerprint) || this.#offered.size >= MOST_PEERS_WAITING) return
    this.#offered.set(fingerprint, clock.monotonic())
    const warning =
      standing === 'impostor'
        ? ' CAUTION: this id belongs to another identity. Approve only if you replaced its card.'
        : ''
    const summary = `Trust the ${role} ${id} at ${links[0]?.url}, fingerprint ${fingerprint}.${warning}`
    const subject: Party = { id, role, fingerprint }
    approvals
      .request({ kind: 'peer', summary, subject, ttlMs: APPROVAL_TTL_MS })
      .catch((error: unknown) =>
        log.warn('A peer could not be offered for approval', { peer: id, error: messageOf(error) }),
      )
  }

  #watchForClone({ id, fingerprint, cloned, standing, links }: Peer): void {
    const { notices, clock } = this.#options
    const key = `mesh:clone:${id}`
    if (!cloned) {
      this.#suspected.get(fingerprint)?.()
      this.#suspected.delete(fingerprint)
      notices.resolve(key)
    } else if (!this.#suspected.has(fingerprint)) {
      const where = links
        .filter(link => link.online)
        .map(link => link.url)
        .join(' and ')
      const message = `A copy of the card of ${id} is running (${where}). Peers send it no commands until that ends. On the copy, stop the agent and delete identity.json from its data folder.`
      const raise = (): void => notices.raise({ key, severity: 'warning', message })
      this.#suspected.set(fingerprint, clock.after(standing === 'twin' ? 0 : CLONE_CONFIRMED_MS, raise))
    }
  }
}
