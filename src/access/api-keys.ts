import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { OWNER } from './caller.ts'
import type { Clock } from '../base/clock.ts'
import { HerculesError } from '../base/errors.ts'
import type { Uses } from '../base/services.ts'
import { type Subscribable, Topic } from '../base/topic.ts'
import type { Store } from '../base/store/store.ts'
import { ALL } from './config.ts'
import { texts } from './texts.ts'

const MAX_KEYS = 200

export interface ApiKey {
  readonly name: string
  readonly createdAt: number
}

interface Stored extends ApiKey {
  readonly digest: Buffer
}

const digestOf = (key: string): Buffer => hash('sha256', key, 'buffer')

/** The owner's key and the named keys of outside clients. Only digests are stored: the keys are random and long. */
export class ApiKeys {
  readonly #store: Store
  readonly #clock: Clock
  readonly #changes: Topic<void>
  /** No key has this digest, so there is no owner until a key is given. */
  #ownerDigest: Buffer = randomBytes(32)
  #hasOwner = false
  #keys: Stored[]

  constructor({ store, clock, log, ownerKey }: Uses<'store' | 'clock' | 'log'> & { ownerKey?: string }) {
    this.#store = store
    this.#clock = clock
    this.#changes = new Topic(log)
    if (ownerKey !== undefined) this.useOwnerKey(ownerKey)
    const rows = store.all<ApiKey & { digest: string }>(
      'SELECT name, digest, created_at AS createdAt FROM api_keys',
    )
    this.#keys = rows.map(row => ({ ...row, digest: Buffer.from(row.digest, 'hex') }))
    store.afterReopening(() => {
      for (const { name, digest, createdAt } of this.#keys)
        store.run('INSERT OR REPLACE INTO api_keys VALUES (?, ?, ?)', name, digest.toString('hex'), createdAt)
    })
  }

  /** This is published when a key is revoked, so that open connections check their callers again. */
  get changes(): Subscribable<void> {
    return this.#changes
  }

  get hasOwner(): boolean {
    return this.#hasOwner
  }

  useOwnerKey(key: string): void {
    this.#ownerDigest = digestOf(key)
    this.#hasOwner = true
  }

  /** Digests have one length, so each comparison takes the same time whatever was sent. */
  callerIdOf(key: string): string | undefined {
    const digest = digestOf(key)
    if (timingSafeEqual(digest, this.#ownerDigest)) return OWNER.id
    const found = this.#keys.find(stored => timingSafeEqual(digest, stored.digest))
    return found && `key:${found.name}`
  }

  /** A digest that comes out differently once the owner's key has changed. */
  ownersDigestOf(text: string): string {
    return createHmac('sha256', this.#ownerDigest).update(text).digest('hex')
  }

  has(name: string): boolean {
    return this.#keys.some(key => key.name === name)
  }

  list(): ApiKey[] {
    return this.#keys.map(({ name, createdAt }) => ({ name, createdAt }))
  }

  /** Resolves to the key, which cannot be shown again. */
  async add(name: string): Promise<string> {
    if (!/^[a-z][a-z\d_-]{0,39}$/.test(name) || name === ALL)
      throw new HerculesError('BAD_REQUEST', texts.badKeyName)
    if (this.#keys.length >= MAX_KEYS)
      throw new HerculesError('CONFLICT', texts.manyKeys({ count: MAX_KEYS }))
    const key = `hk_${randomBytes(24).toString('hex')}`
    const stored = { name, createdAt: Math.round(this.#clock.now()), digest: digestOf(key) }
    await this.#store.commit(() => {
      const sql = 'INSERT INTO api_keys VALUES (?, ?, ?) ON CONFLICT DO NOTHING'
      if (this.#store.run(sql, name, stored.digest.toString('hex'), stored.createdAt).changes === 1) return
      throw new HerculesError('CONFLICT', texts.keyExists({ name }))
    })
    this.#keys.push(stored)
    return key
  }

  /** The key stops working at once, even if that cannot be saved. */
  async revoke(name: string): Promise<void> {
    if (!this.has(name)) throw new HerculesError('NOT_FOUND', texts.noSuchKey({ name: name.slice(0, 40) }))
    this.#keys = this.#keys.filter(key => key.name !== name)
    this.#changes.publish()
    const saved = await this.#store.keep(() => {
      this.#store.run('INSERT OR IGNORE INTO revoked_keys SELECT digest FROM api_keys WHERE name = ?', name)
      this.#store.run('DELETE FROM api_keys WHERE name = ?', name)
    })
    if (!saved) throw new HerculesError('STORAGE', texts.revokedUnsaved)
  }
}
