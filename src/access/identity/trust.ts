import { HerculesError } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Store } from '../../base/store/store.ts'
import type { Card } from './card.ts'
import type { Credentials } from './credentials.ts'
import type { Membership } from './mesh-key.ts'
import { texts } from '../texts.ts'

export type Party = Pick<Card, 'id' | 'role' | 'fingerprint'>

/**
 * `member` and `approved` are trusted. `impostor` claims an id that belongs to another key pair, and
 * `twin` has this agent's own key pair.
 */
export type Standing = 'member' | 'approved' | 'stranger' | 'revoked' | 'impostor' | 'twin'

export interface Known extends Party {
  /** `rejected` only keeps the owner from being asked again. The other states also reserve the id. */
  readonly state: 'member' | 'approved' | 'revoked' | 'rejected'
  /** The proof is kept so that even an offline member loses its standing when the mesh key changes. */
  readonly proof: string | null
  /** The address and manifest as last seen, in JSON, so that an offline peer's devices are still known. */
  readonly address: string | null
  readonly manifest: string | null
}

export const SAVE_PEER =
  'INSERT OR REPLACE INTO known_peers VALUES (:fingerprint, :id, :role, :state, :proof, :address, :manifest)'

export function isTrusted(standing: Standing): boolean {
  return standing === 'member' || standing === 'approved'
}

/** Whom this agent trusts. An id is pinned to the first key pair that is trusted under it. */
export class Trust {
  readonly #store: Store
  readonly #credentials: Credentials
  readonly #changes: Topic<void>
  /** By fingerprint. */
  readonly #known: Map<string, Known>

  constructor({ store, credentials, log }: { store: Store; credentials: Credentials; log: Log }) {
    this.#store = store
    this.#credentials = credentials
    this.#changes = new Topic(log)
    this.#known = new Map(store.all<Known>('SELECT * FROM known_peers').map(row => [row.fingerprint, row]))
    credentials.changes.subscribe(() => this.#changes.publish())
    // The list is saved again after a repair, since a lost revocation would let that peer back in.
    store.afterReopening(() => this.list().forEach(known => store.run(SAVE_PEER, known)))
  }

  /** This is published when trust may have changed, so that open connections check their callers again. */
  get changes(): Subscribable<void> {
    return this.#changes
  }

  /** Pass only a card whose private key has been proved, because a new member's id is pinned here. */
  standingOf(card: Card): Standing {
    if (card.fingerprint === this.#credentials.fingerprint) return 'twin'
    const known = this.#known.get(card.fingerprint)
    if (known?.state === 'revoked') return 'revoked'
    const pinned = known?.id === card.id && known.role === card.role && known.state !== 'rejected'
    if (pinned && known.state === 'approved') return 'approved'
    const holder = pinned ? known : this.holderOf(card.id)
    if (card.id === this.#credentials.id || (holder && holder.fingerprint !== card.fingerprint))
      return 'impostor'
    // Even a proof of another mesh key is saved, or a member that has left would stay on record as one.
    const { proof = null } = card
    if (pinned && known.proof !== proof) void this.#put({ ...known, proof })
    if (!this.#credentials.sharesMeshKeyWith(card)) return 'stranger'
    if (!pinned) this.#pin(card)
    return 'member'
  }

  /** Gives the standing of a peer that is not there to show its card. */
  lastStandingOf(known: Known): Standing {
    if (known.state === 'approved' || known.state === 'revoked') return known.state
    return known.state === 'member' && this.#credentials.sharesMeshKeyWith(known) ? 'member' : 'stranger'
  }

  trusts(card: Card): boolean {
    return isTrusted(this.standingOf(card))
  }

  /** Whether the card has the mesh key or the owner's approval. It pins no id: use it only for limits. */
  isFamiliar(card: Card): boolean {
    const state = this.#known.get(card.fingerprint)?.state
    return state === 'approved' || (state !== 'revoked' && this.#credentials.sharesMeshKeyWith(card))
  }

  list(): Known[] {
    return [...this.#known.values()]
  }

  holderOf(id: string): Known | undefined {
    return this.list().find(known => known.id === id && known.state !== 'rejected')
  }

  wasRejected({ fingerprint }: Party): boolean {
    return this.#known.get(fingerprint)?.state === 'rejected'
  }

  /**
   * Any other key pair that held the id, as before an SD card was replaced, loses it. A holder of the mesh
   * key becomes a member like any other, so that a rotation still shuts it out.
   */
  approve(party: Membership): Promise<void> {
    if (party.fingerprint === this.#credentials.fingerprint)
      throw new HerculesError('CONFLICT', texts.clone({ id: party.id }))
    if (party.id === this.#credentials.id) throw new HerculesError('CONFLICT', texts.ownId({ id: party.id }))
    const replaced = this.holderOf(party.id)
    const demoted =
      replaced && replaced.fingerprint !== party.fingerprint ? [entry(replaced, 'rejected')] : []
    const state = this.#credentials.sharesMeshKeyWith(party) ? 'member' : 'approved'
    return this.#decide([...demoted, entry(party, state)])
  }

  /** It leaves alone a peer that has been trusted or revoked since the owner was asked. */
  async reject(party: Party): Promise<void> {
    const known = this.#known.get(party.fingerprint)
    const decided =
      known && (known.state === 'revoked' || (known.id === party.id && isTrusted(this.lastStandingOf(known))))
    if (!decided) await this.#decide([entry(party, 'rejected')])
  }

  /** Revokes a peer, and resolves to its record from before. */
  async revoke(id: string): Promise<Known> {
    const known = this.#required(id)
    await this.#decide([entry(known, 'revoked')])
    return known
  }

  /** Frees the id, and treats its holder as never seen. */
  async forget(id: string): Promise<void> {
    const { fingerprint } = this.#required(id)
    await this.#store.commit(() =>
      this.#store.run('DELETE FROM known_peers WHERE fingerprint = ?', fingerprint),
    )
    this.#known.delete(fingerprint)
    this.#changes.publish()
  }

  noteSeen(fingerprint: string, seen: Pick<Known, 'address' | 'manifest'>): void {
    const known = this.#known.get(fingerprint)
    if (known && (known.address !== seen.address || known.manifest !== seen.manifest))
      void this.#put({ ...known, ...seen })
  }

  /** Reserves the id for this key pair. Listeners hear later, since one of them may be the caller. */
  #pin(card: Card): void {
    void this.#put(entry(card, 'member'))
    queueMicrotask(() => this.#changes.publish())
  }

  /** The decision holds at once, even if it cannot be saved. */
  async #decide(entries: readonly Known[]): Promise<void> {
    const saved = Promise.all(entries.map(known => this.#put(known)))
    this.#changes.publish()
    if (!(await saved).every(Boolean)) throw new HerculesError('STORAGE', texts.trustUnsaved)
  }

  #put(known: Known): Promise<boolean> {
    this.#known.set(known.fingerprint, known)
    return this.#store.keep(() => this.#store.run(SAVE_PEER, known))
  }

  #required(id: string): Known {
    const known = this.holderOf(id)
    if (known) return known
    throw new HerculesError('NOT_FOUND', texts.noSuchPeer({ id: id.slice(0, 64) }))
  }
}

function entry({ id, role, fingerprint, proof = null }: Membership, state: Known['state']): Known {
  return { id, role, fingerprint, state, proof, address: null, manifest: null }
}
