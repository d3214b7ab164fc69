import type { Schema } from '../../base/store/schema.ts'
import type { Store } from '../../base/store/store.ts'
import type { SensorNotes } from '../../hardware/driver.ts'

export const sensorsSchema: Schema = {
  service: 'sensors',
  migrations: ['CREATE TABLE sensor_notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID'],
}

/** Notes are held in memory too, so that they count at once and outlast a damaged database. */
export function storedNotes(store: Store): SensorNotes {
  const rows = store.all<{ key: string; value: string }>('SELECT key, value FROM sensor_notes')
  const notes = new Map(rows.map(({ key, value }) => [key, value]))
  const save = (): void =>
    notes.forEach((value, key) => store.run('INSERT OR REPLACE INTO sensor_notes VALUES (?, ?)', key, value))
  store.afterReopening(save)
  return {
    get: key => notes.get(key),
    set(key, value) {
      notes.set(key, value)
      void store.keep(save)
    },
  }
}
