import type { Approval, Approvals } from '../../../access/approvals.ts'
import type { Cancel } from '../../../base/clock.ts'
import { DAY, MINUTE } from '../../../base/duration.ts'
import { messageOf } from '../../../base/errors.ts'
import type { Credentials } from '../../../access/identity/credentials.ts'
import type { Party, Trust } from '../../../access/identity/trust.ts'
import { inEnglish } from '../../../base/messages.ts'
import { joined } from '../../../base/texts.ts'
import type { Uses } from '../../../base/services.ts'
import { texts } from '../texts.ts'
import { Contact } from './contact.ts'
import type { Peer, PeerTable } from './peer-table.ts'

const APPROVAL_TTL_MS = DAY
/** Strangers must not be able to fill the owner's inbox. */
const MOST_PEERS_WAITING = 10
/** A clone is reported only after this long, by when a probe of a peer's old address has failed. */
const CLONE_CONFIRMED_MS = 35_000
/** An alert from the last run stands until the peers have had this long to show up again. */
const REDISCOVERY_MS = 2 * MINUTE

const SAME_ID = 'mesh:same-id'

export interface WatchOptions extends Uses<'notices' | 'clock' | 'log'> {
  readonly credentials: Credentials
  readonly table: PeerTable
  readonly trust: Trust
  readonly approvals: Approvals
}

/** Tells the owner which peers ask to be trusted, and which seem to be clones. */
export class PeerWatch {
  readonly #options: WatchOptions
  /** Fingerprints whose offer is on its way into the inbox. */
  readonly #offering = new Set<string>()
  /** For each suspected clone's id, the function that cancels its pending alert. */
  readonly #suspected = new Map<string, Cancel>()
  readonly #unsubscribe: Cancel
  #cancelRediscovery: Cancel | undefined
  #stopped = false

  constructor(options: WatchOptions) {
    const { credentials, trust, notices, table, clock } = options
    this.#options = options
    this.#cancelRediscovery = clock.after(REDISCOVERY_MS, () => {
      this.#cancelRediscovery = undefined
      for (const { id } of [credentials, ...trust.list()])
        if (!this.#suspected.has(id)) notices.resolve(cloneKey(id))
      this.#watchForOwnId(table.list())
    })
    this.#unsubscribe = table.changes.subscribe(() => this.#review(table.list()))
  }

  stop(): void {
    this.#stopped = true
    this.#unsubscribe()
    this.#cancelRediscovery?.()
    for (const cancel of this.#suspected.values()) cancel()
  }

  #review(peers: readonly Peer[]): void {
    for (const peer of peers) if (peer.online && peer.trusted) this.#remember(peer)
    this.#watchForClones(peers)
    this.#watchForOwnId(peers)
    this.#reviewOffers()
  }

  #remember({ fingerprint, manifest, links }: Peer): void {
    const address = links.find(link => link instanceof Contact && link.online) as Contact | undefined
    this.#options.trust.noteSeen(fingerprint, {
      address: address ? JSON.stringify(address.address) : null,
      manifest: manifest ? JSON.stringify(manifest) : null,
    })
  }

  #reviewOffers(): void {
    const { approvals, table } = this.#options
    const inbox = approvals.list().filter(({ kind }) => kind === 'peer')
    for (const peer of table.list())
      if (!this.#offering.has(peer.fingerprint)) this.#keepOfferTrue(peer, inbox)
  }

  /** Keeps a waiting offer true: it outlives a restart, and another key pair may take the id meanwhile. */
  #keepOfferTrue(peer: Peer, inbox: readonly Approval[]): void {
    const { approvals, trust, credentials } = this.#options
    const { id, standing, online } = peer
    const eligible =
      (standing === 'stranger' || standing === 'impostor') &&
      id !== credentials.id &&
      !trust.wasRejected(peer)
    const offer = inbox.find(({ summary }) => summary.startsWith(inEnglish(texts.trust(peer))))
    if (offer && eligible && offer.summary.endsWith(inEnglish(texts.caution)) === (standing === 'impostor'))
      return
    if (offer) approvals.withdraw('peer', partyOf(peer))
    const hasRoom = offer !== undefined || inbox.length + this.#offering.size < MOST_PEERS_WAITING
    if (!eligible || !online || !hasRoom) return
    this.#offer(peer).catch((error: unknown) =>
      this.#options.log.warn('A peer could not be offered for approval', {
        peer: id,
        error: messageOf(error),
      }),
    )
  }

  async #offer(peer: Peer): Promise<void> {
    const { approvals } = this.#options
    const caution = peer.standing === 'impostor' ? [texts.caution] : []
    const summary = joined([texts.trust(partyOf(peer)), texts.foundAt({ urls: urlsOf(peer) }), ...caution])
    this.#offering.add(peer.fingerprint)
    const { id } = await approvals
      .request({ kind: 'peer', summary, subject: partyOf(peer), ttlMs: APPROVAL_TTL_MS })
      .finally(() => this.#offering.delete(peer.fingerprint))
    // The table may have changed while the offer was being saved.
    if (!this.#stopped && approvals.list().some(approval => approval.id === id)) this.#reviewOffers()
  }

  #watchForClones(peers: readonly Peer[]): void {
    const { notices, clock, credentials } = this.#options
    const clones = new Map(
      peers
        .filter(({ cloned, trusted, standing }) => cloned && (trusted || standing === 'twin'))
        .map(peer => [peer.standing === 'twin' ? credentials.id : peer.id, peer]),
    )
    for (const [id, cancel] of this.#suspected) {
      if (clones.has(id)) continue
      cancel()
      this.#suspected.delete(id)
      notices.resolve(cloneKey(id))
    }
    for (const [id, peer] of clones) {
      if (this.#suspected.has(id)) continue
      const message = texts.copyRuns({ id, urls: urlsOf(peer) })
      const raise = (): void => notices.raise({ key: cloneKey(id), severity: 'warning', message })
      this.#suspected.set(id, clock.after(peer.standing === 'twin' ? 0 : CLONE_CONFIRMED_MS, raise))
    }
  }

  /** Notices a profile copied to two machines. Only mesh key holders count, so strangers raise no alert. */
  #watchForOwnId(peers: readonly Peer[]): void {
    const { notices, credentials } = this.#options
    const namesake = peers.find(
      ({ id, standing, online, links: [link] }) =>
        id === credentials.id &&
        standing === 'impostor' &&
        online &&
        link?.card &&
        credentials.sharesMeshKeyWith(link.card),
    )
    if (!namesake) return this.#cancelRediscovery ? undefined : notices.resolve(SAME_ID)
    const message = texts.sameId({ id: credentials.id, urls: urlsOf(namesake) })
    notices.raise({ key: SAME_ID, severity: 'warning', message })
  }
}

function partyOf({ id, role, fingerprint }: Party): Party {
  return { id, role, fingerprint }
}

function cloneKey(id: string): string {
  return `mesh:clone:${id}`
}

function urlsOf({ links }: Peer): string[] {
  return links.filter(link => link.online).map(link => link.url)
}
