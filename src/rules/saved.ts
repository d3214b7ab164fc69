import type { Store } from '../store/store.ts'

/** Small values of one kind that outlive a restart. They are read from memory, so a failing disk changes nothing. */
export class Saved<Value> {
  readonly #store: Store
  readonly #kind: string
  readonly #values: Map<string, Value>

  constructor(store: Store, kind: string) {
    this.#store = store
    this.#kind = kind
    const rows = store.all<{ id: string; value: string }>(
      'SELECT id, value FROM rule_state WHERE kind = ?',
      kind,
    )
    this.#values = new Map(rows.map(({ id, value }) => [id, JSON.parse(value) as Value]))
    store.afterReopening(() => this.#values.forEach((value, id) => this.#write(id, value)))
  }

  get(id: string): Value | undefined {
    return this.#values.get(id)
  }

  ids(): string[] {
    return [...this.#values.keys()]
  }

  /** `defer` is for what may lose its last minute. */
  set(id: string, value: Value, strength: 'keep' | 'defer' = 'keep'): void {
    this.#values.set(id, value)
    void this.#store[strength](() => this.#write(id, value))
  }

  delete(id: string): void {
    if (!this.#values.delete(id)) return
    this.#store.defer(() =>
      this.#store.run('DELETE FROM rule_state WHERE kind = ? AND id = ?', this.#kind, id),
    )
  }

  keepOnly(wanted: { has(id: string): boolean }): void {
    for (const id of this.ids()) if (!wanted.has(id)) this.delete(id)
  }

  #write(id: string, value: Value): void {
    this.#store.run(
      'INSERT OR REPLACE INTO rule_state VALUES (?, ?, ?)',
      this.#kind,
      id,
      JSON.stringify(value),
    )
  }
}
