import type { Store } from '../../base/store/store.ts'

/** One bot's records of one kind, oldest first. They are read from memory, so the bot works with no disk. */
export class BotRecords<Value> {
  readonly #store: Store
  readonly #scope: readonly [bot: number, kind: string]
  readonly #values: Map<string, Value>
  #closed = false

  constructor(store: Store, bot: number, kind: 'chat' | 'card' | 'update') {
    this.#store = store
    this.#scope = [bot, kind]
    const sql = 'SELECT key, value FROM telegram WHERE bot = ? AND kind = ? ORDER BY rowid'
    const rows = store.all<{ key: string; value: string }>(sql, bot, kind)
    this.#values = new Map(rows.map(({ key, value }) => [key, JSON.parse(value) as Value]))
    store.afterReopening(() => {
      if (!this.#closed) this.#values.forEach((value, key) => this.#write(key, value))
    })
  }

  /** Stops saving, so old values cannot overwrite the next gateway's when the database is replaced. */
  close(): void {
    this.#closed = true
  }

  get(key: string): Value | undefined {
    return this.#values.get(key)
  }

  entries(): [string, Value][] {
    return [...this.#values]
  }

  /** This and `delete` take effect at once, and resolve to whether that is on disk. */
  set(key: string, value: Value): Promise<boolean> {
    this.#values.set(key, value)
    return this.#store.keep(() => this.#write(key, value))
  }

  delete(key: string): Promise<boolean> {
    this.#values.delete(key)
    const sql = 'DELETE FROM telegram WHERE bot = ? AND kind = ? AND key = ?'
    return this.#store.keep(() => this.#store.run(sql, ...this.#scope, key))
  }

  #write(key: string, value: Value): void {
    const sql = 'INSERT INTO telegram VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value'
    this.#store.run(sql, ...this.#scope, key, JSON.stringify(value))
  }
}
