import { hash } from 'node:crypto'
import type { Envelope, Reply } from '../base/protocol/envelope.ts'
import { DAY } from '../base/duration.ts'
import { HerculesError } from '../base/errors.ts'
import { inJson } from '../base/in-json.ts'
import type { Schema } from '../base/store/schema.ts'
import type { Store } from '../base/store/store.ts'
import type { Timeline } from '../base/store/timeline.ts'
import type { Uses } from '../base/services.ts'

export const replaysSchema: Schema = {
  service: 'replays',
  migrations: [
    `CREATE TABLE replays (key TEXT PRIMARY KEY, digest TEXT NOT NULL, steady INTEGER NOT NULL, reply TEXT);
     CREATE INDEX replays_by_age ON replays (steady);`,
  ],
  // Backups hold no replies. After a restore, a retry does not run, and is told the outcome is unknown.
  beforeBackup: 'UPDATE replays SET reply = NULL',
}

const REMEMBER_MS = DAY
const MAX_UNSAVED = 1000

export interface Attempt {
  /** `beforeWrite` must be called before the request first changes anything. */
  run(beforeWrite: () => void): Promise<Reply>
  /** The reply for a request that began to write and was cut off. */
  unknownOutcome(): Reply
  /** Called when the request is answered with an earlier reply. */
  repeated(): void
}

/** Makes a retry harmless: a request that wrote is answered with its first reply for 24 hours. */
export class Replays {
  readonly #store: Store
  readonly #timeline: Timeline
  /** Requests that are under way, and those that could not be saved to disk. */
  readonly #inMemory = new Map<string, { envelope: Envelope; reply: Promise<Reply> }>()
  /** For each request under way, the facts that have been forgotten since it began. */
  readonly #forgotten = new Set<string[]>()

  constructor({ store, timeline }: Uses<'store' | 'timeline'>) {
    this.#store = store
    this.#timeline = timeline
  }

  async once(caller: string, envelope: Envelope, attempt: Attempt): Promise<Reply> {
    const key = `${caller}\n${envelope.requestId}`
    const running = this.#inMemory.get(key)
    if (running) {
      checkSame(digestOf(running.envelope), envelope)
      attempt.repeated()
      return running.reply
    }
    const sql = 'SELECT digest, reply FROM replays WHERE key = ? AND steady > ?'
    const since = this.#timeline.steady() - REMEMBER_MS
    const saved = this.#store.get<{ digest: string; reply: string | null }>(sql, key, since)
    if (saved) {
      checkSame(saved.digest, envelope)
      attempt.repeated()
      return saved.reply === null ? attempt.unknownOutcome() : (JSON.parse(saved.reply) as Reply)
    }
    const reply = this.#run(key, envelope, attempt)
    this.#inMemory.set(key, { envelope, reply })
    return reply
  }

  /** Removes a forgotten fact from stored replies, which still say what was done. Call it in a commit. */
  erase(text: string): void {
    for (const texts of this.#forgotten) texts.push(text)
    const sql = 'SELECT key, reply FROM replays WHERE instr(reply, ?)'
    for (const { key, reply } of this.#store.all<{ key: string; reply: string }>(sql, inJson(text))) {
      const erased = JSON.stringify(without(JSON.parse(reply) as Reply, text))
      this.#store.run('UPDATE replays SET reply = ? WHERE key = ?', erased, key)
    }
  }

  async #run(key: string, envelope: Envelope, attempt: Attempt): Promise<Reply> {
    let wrote = false
    let held = false
    const forgotten: string[] = []
    this.#forgotten.add(forgotten)
    try {
      // This save is not awaited, so a move to safe is not delayed. It still reaches disk before any grant.
      const reply = await attempt.run(() => {
        wrote = true
        void this.#save(key, envelope, () => null)
      })
      held =
        wrote && !(await this.#save(key, envelope, () => JSON.stringify(forgotten.reduce(without, reply))))
      return reply
    } finally {
      this.#forgotten.delete(forgotten)
      if (!held || this.#inMemory.size > MAX_UNSAVED) this.#inMemory.delete(key)
    }
  }

  #save(key: string, envelope: Envelope, reply: () => string | null): Promise<boolean> {
    const [digest, now] = [digestOf(envelope), Math.round(this.#timeline.steady())]
    return this.#store.keep(() => {
      this.#store.run('DELETE FROM replays WHERE steady <= ?', now - REMEMBER_MS)
      this.#store.run('INSERT OR REPLACE INTO replays VALUES (?, ?, ?, ?)', key, digest, now, reply())
    })
  }
}

function without(reply: Reply, text: string): Reply {
  const { result } = reply
  const data = JSON.stringify(result.data ?? null).includes(inJson(text)) ? undefined : result.data
  return { ...reply, result: { ...result, text: result.text.replaceAll(text, '…'), data } }
}

/** Hashes a request without its timeout and trace id, the only fields that a retry may change. */
function digestOf({ timeoutMs: _timeout, traceId: _trace, ...rest }: Envelope): string {
  return hash('sha256', JSON.stringify(rest, inKeyOrder), 'base64')
}

/** Sorts keys, because some JSON libraries write them in a new order each time. */
function inKeyOrder(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
}

function checkSame(digest: string, envelope: Envelope): void {
  if (digest === digestOf(envelope)) return
  throw new HerculesError(
    'CONFLICT',
    'This requestId was already used for a different request. Use a new one.',
  )
}
