import { MAX_PUBLICATION_BYTES } from './protocol/records.ts'
import { digestOf } from '../../base/digest.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Store } from '../../base/store/store.ts'

/** What an agent has published, by kind and key. The hub ends up with the latest value of each, once. */
export interface Publications {
  /**
   * Call this inside a store change, so the value is queued in its record's commit. Null withdraws it.
   * An earlier value that has not been sent yet is replaced, and never leaves the device.
   */
  put(kind: string, key: string, value: object | null): void
}

export function publicationsIn(store: Store): Publications {
  return {
    put(kind, key, value) {
      const row = { name: digestOf(kind, key), body: value && JSON.stringify({ kind, key, value }) }
      if (row.body === null) {
        store.run(
          'DELETE FROM sync_publications WHERE name = :name AND NOT EXISTS (SELECT 1 FROM sync_state)',
          row,
        )
        store.run('UPDATE sync_publications SET body = NULL WHERE name = :name AND body IS NOT NULL', row)
        return
      }
      // The body's quotes are escaped twice more on the way, and it must still fit in a frame.
      if (Buffer.byteLength(JSON.stringify(row.body)) > MAX_PUBLICATION_BYTES)
        throw new HerculesError('TOO_LARGE', `This is over ${MAX_PUBLICATION_BYTES} bytes. Publish less.`)
      store.run(
        `INSERT INTO sync_publications VALUES (:name, :body)
        ON CONFLICT DO UPDATE SET body = :body WHERE body IS NOT :body`,
        row,
      )
    },
  }
}
