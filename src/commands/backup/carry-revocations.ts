/** A restore turns back the records, but lets nobody back in who has been shut out since. */
import { copyFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { sessionsSchema } from '../../modules/dashboard/api.ts'
import { type Known, SAVE_PEER } from '../../access/identity/trust.ts'
import { meshSchema } from '../../access/schema.ts'
import { readIfThere } from '../../base/files.ts'
import { Connection } from '../../base/store/connection.ts'
import { DATABASE_NAME } from '../../base/store/database-file.ts'
import { migrate } from '../../base/store/schema.ts'
import { IDENTITY_FILE, loadOwnerKey, OWNER_KEY_FILE } from '../../access/data-folder.ts'
import { loadMeshKey, MESH_KEY_FILE, unlessItFails } from '../../access/secrets.ts'

const KEY_FILES = { [OWNER_KEY_FILE]: loadOwnerKey, [MESH_KEY_FILE]: loadMeshKey }

/** Does nothing unless `folder` holds the same agent or hub as `draft`. */
export function carryRevocations(folder: string, draft: string): void {
  const identity = readIfThere(join(folder, IDENTITY_FILE))
  if (identity === undefined || identity !== readIfThere(join(draft, IDENTITY_FILE))) return
  for (const [name, load] of Object.entries(KEY_FILES)) {
    // A damaged key is what the backup is there to replace.
    if (existsSync(join(folder, name)) && unlessItFails(() => load(folder, {})))
      copyFileSync(join(folder, name), join(draft, name))
  }
  const keys = rowsIn<{ digest: string }>(folder, 'SELECT digest FROM revoked_keys')
  const peers = rowsIn<Known>(folder, "SELECT * FROM known_peers WHERE state = 'revoked'")
  const sessions = rowsIn<{ digest: string }>(folder, 'SELECT digest FROM sessions').map(row => row.digest)
  const db = new Sqlite(join(draft, DATABASE_NAME), { fileMustExist: true })
  try {
    migrate(db, [meshSchema, sessionsSchema])
    for (const key of keys) db.prepare('INSERT OR IGNORE INTO revoked_keys VALUES (:digest)').run(key)
    db.exec('DELETE FROM api_keys WHERE digest IN revoked_keys')
    for (const peer of peers) db.prepare(SAVE_PEER).run(peer)
    // One that damage took is ended too, which costs only a sign-in.
    const ended = 'DELETE FROM sessions WHERE digest NOT IN (SELECT value FROM json_each(?))'
    db.prepare(ended).run(JSON.stringify(sessions))
  } finally {
    db.close()
  }
}

/** None, from a database that is missing or damaged. */
function rowsIn<Row>(folder: string, sql: string): Row[] {
  let db: Database | undefined
  try {
    db = Connection.readOnly(join(folder, DATABASE_NAME)).db
    return db.prepare<[], Row>(sql).all()
  } catch {
    return []
  } finally {
    db?.close()
  }
}
