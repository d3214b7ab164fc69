import type { Store } from '../../base/store/store.ts'

/** What the reflector has already done or asked, so that a restart does not make it do so again. */
export class StoredValues<Value> {
  readonly #store: Store
  readonly #prefix: string

  constructor(store: Store, subject: string) {
    this.#store = store
    this.#prefix = `${subject}:`
  }

  get(key: string): Value | undefined {
    const sql = 'SELECT value FROM reflection_notes WHERE key = ?'
    const row = this.#store.get<{ value: string }>(sql, this.#prefix + key)
    return row && (JSON.parse(row.value) as Value)
  }

  keys(): string[] {
    return this.#store
      .all<{ key: string }>('SELECT key FROM reflection_notes WHERE instr(key, ?) = 1', this.#prefix)
      .map(({ key }) => key.slice(this.#prefix.length))
  }

  async set(key: string, value: Value): Promise<void> {
    const sql = 'INSERT OR REPLACE INTO reflection_notes VALUES (?, ?)'
    await this.#store.keep(() => this.#store.run(sql, this.#prefix + key, JSON.stringify(value)))
  }

  async delete(key: string): Promise<void> {
    const sql = 'DELETE FROM reflection_notes WHERE key = ?'
    await this.#store.keep(() => this.#store.run(sql, this.#prefix + key))
  }
}
