/** Rows of filler hold room inside the database. On a full disk they are deleted, and new records take their pages. */
import type { Connection } from './connection.ts'
import type { Schema } from './schema.ts'

const ROWS = 16
const ROW_BYTES = 64 * 1024
/** This is more room than one transaction of kept changes needs. */
const WORKING_BYTES = 2 * ROW_BYTES

export const reserveSchema: Schema = {
  service: 'reserve',
  migrations: ['CREATE TABLE reserve (id INTEGER PRIMARY KEY, filler BLOB NOT NULL)'],
}

/** Fills the reserve. Call it inside a transaction. */
export function fillReserve(connection: Connection): void {
  const insert = connection.statement(`INSERT INTO reserve (filler) VALUES (zeroblob(${ROW_BYTES}))`)
  for (let rows = rowsLeft(connection); rows < ROWS; rows++) insert.run()
}

/** Frees pages for the transaction that is open, and says whether the reserve is nearly used up. */
export function drawOnReserve(connection: Connection): boolean {
  const release = connection.statement('DELETE FROM reserve WHERE id = (SELECT max(id) FROM reserve)')
  while (connection.unusedBytes < WORKING_BYTES) if (release.run().changes === 0) break
  return rowsLeft(connection) * ROW_BYTES + connection.unusedBytes < 2 * WORKING_BYTES
}

function rowsLeft(connection: Connection): number {
  return connection.statement('SELECT count(*) FROM reserve').pluck().get() as number
}
