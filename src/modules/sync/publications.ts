import { MAX_PUBLICATION_BYTES } from './protocol/records.ts'
import { digestOf } from '../../base/digest.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Store } from '../../base/store/store.ts'

/** What an agent has published, by kind and key. The hub ends up with the latest value of each, once. */
export interface Publications {
  /**
   * Only inside a store change, so that it is queued in the same commit as its record. Null withdraws.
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
      // Its quotes are escaped twice more on the way, and it must still fit in a frame.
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
