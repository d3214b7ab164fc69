import type { Notices } from '../../base/notices.ts'
import type { Store } from '../../base/store/store.ts'
import { texts } from './texts.ts'

/** The place of one saved value. */
export interface Slot<Value> {
  get(): Value | undefined
  set(value: Value, strength?: 'keep' | 'defer'): void
  clear(): void
}

/** Small values of one kind that outlive a restart. They are read from memory, so a failing disk changes nothing. */
export class SavedValues<Value> {
  readonly #store: Store
  readonly #kind: string
  readonly #values: Map<string, Value>

  constructor(store: Store, kind: string) {
    this.#store = store
    this.#kind = kind
    const rows = store.all<{ id: string; value: string }>(
      'SELECT id, value FROM rule_state WHERE kind = ? AND json_valid(value)',
      kind,
    )
    this.#values = new Map(rows.map(({ id, value }) => [id, JSON.parse(value) as Value]))
    store.afterReopening(() => this.ids().forEach(id => this.#write(id)))
  }

  get(id: string): Value | undefined {
    return this.#values.get(id)
  }

  ids(): string[] {
    return [...this.#values.keys()]
  }

  /** Use `defer` for a value whose last minute of changes may be lost in a power cut. */
  set(id: string, value: Value, strength: 'keep' | 'defer' = 'keep'): void {
    this.#values.set(id, value)
    void this.#store[strength](() => this.#write(id))
  }

  delete(id: string): void {
    if (this.#values.delete(id)) void this.#store.keep(() => this.#write(id))
  }

  slot(id: string): Slot<Value> {
    return {
      get: () => this.get(id),
      set: (value, strength) => this.set(id, value, strength),
      clear: () => this.delete(id),
    }
  }

  rename(from: string | undefined, to: string): void {
    const value = from === undefined ? undefined : this.get(from)
    if (from === undefined || value === undefined) return
    this.set(to, value)
    this.delete(from)
  }

  keepOnly(wanted: { has(id: string): boolean }): void {
    for (const id of this.ids()) if (!wanted.has(id)) this.delete(id)
  }

  /** Writes the value as it is at write time, since on a full disk a kept change overtakes a deferred one. */
  #write(id: string): void {
    const [store, kind, value] = [this.#store, this.#kind, this.#values.get(id)]
    if (value === undefined) store.run('DELETE FROM rule_state WHERE kind = ? AND id = ?', kind, id)
    else store.run('INSERT OR REPLACE INTO rule_state VALUES (?, ?, ?)', kind, id, JSON.stringify(value))
  }
}

/** Drops the values that are not valid JSON, which SQLite does not notice, and tells the owner once. */
export function dropDamagedValues(store: Store, notices: Notices): void {
  const damaged = 'FROM rule_state WHERE NOT json_valid(value)'
  const names = store
    .all<{ kind: string; id: string }>(`SELECT kind, id ${damaged}`)
    .map(({ kind, id }) => `${kind} ${id}`)
  if (names.length === 0) return
  void store.keep(() => store.run(`DELETE ${damaged}`))
  notices.announce({ key: 'rules:damaged', severity: 'critical', message: texts.damaged({ names }) })
}
