import { randomBytes } from 'node:crypto'
import type { ApiKeys } from '../../access/api-keys.ts'
import type { Tokens } from '../../access/authenticator.ts'
import { DAY } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from './texts.ts'

export const SESSION_MS = 30 * DAY
const MAX_SESSIONS = 20
const TOKEN = /^hs_[\da-f]{48}$/

export interface SessionsOptions extends Uses<'store' | 'timeline'> {
  readonly keys: ApiKeys
}

/** The browsers in which the owner has signed in. They are checked in memory, so signing in needs no disk. */
export class Sessions implements Tokens {
  readonly #options: SessionsOptions
  /** Marks this key's sessions, so an old key's are deleted for good. It is too short to reveal the key. */
  readonly #keyMark: string
  /** When each session ends, by its token's digest, oldest first. */
  readonly #ends = new Map<string, number>()

  constructor(options: SessionsOptions) {
    const { store, timeline, keys } = options
    this.#options = options
    this.#keyMark = keys.ownersDigestOf('').slice(0, 4)
    const rows = store.all<{ digest: string; keyMark: string; expiresSteady: number }>(
      'SELECT * FROM sessions ORDER BY rowid',
    )
    // If the timeline was lost to damage, the sessions' age is unknown, so none is kept.
    const kept = rows.filter(({ keyMark }) => timeline.previous && keyMark === this.#keyMark)
    for (const { digest, expiresSteady } of kept) this.#ends.set(digest, expiresSteady)
    if (kept.length < rows.length) void store.keep(this.#write)
    store.afterReopening(this.#write)
  }

  isToken(key: string): boolean {
    return TOKEN.test(key)
  }

  isLive(token: string): boolean {
    const { keys, timeline } = this.#options
    return timeline.steady() < (this.#ends.get(keys.ownersDigestOf(token)) ?? -Infinity)
  }

  /** Opens a session and resolves to its token. If there are too many, the oldest one ends. */
  async open(): Promise<string> {
    const { store, timeline, keys } = this.#options
    const token = `hs_${randomBytes(24).toString('hex')}`
    this.#ends.set(keys.ownersDigestOf(token), Math.round(timeline.steady()) + SESSION_MS)
    for (const digest of [...this.#ends.keys()].slice(0, -MAX_SESSIONS)) this.#ends.delete(digest)
    await store.keep(this.#write)
    return token
  }

  async close(token: string): Promise<void> {
    const { store, keys } = this.#options
    this.#ends.delete(keys.ownersDigestOf(token))
    if (await store.keep(this.#write)) return
    throw new HerculesError('STORAGE', texts.endNotSaved)
  }

  readonly #write = (): void => {
    const { store } = this.#options
    store.run('DELETE FROM sessions')
    for (const [digest, end] of this.#ends)
      store.run('INSERT INTO sessions VALUES (?, ?, ?)', digest, this.#keyMark, end)
  }
}
