/** Carries outputs' run times and revoked access over a restore, so that neither is turned back. */
import { join } from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { readIfThere } from '../../base/files.ts'
import { DATABASE_NAME, isMarkedWhole } from '../../base/store/database-file.ts'
import { IDENTITY_FILE, loadOwnerKey, OWNER_KEY_FILE } from '../../access/data-folder.ts'
import { copyFileSync, existsSync } from 'node:fs'
import { sessionsSchema } from '../../modules/dashboard/api.ts'
import { type Known, SAVE_PEER } from '../../access/identity/trust.ts'
import { meshSchema } from '../../access/schema.ts'
import { Connection } from '../../base/store/connection.ts'
import { migrate } from '../../base/store/schema.ts'
import { loadMeshKey, MESH_KEY_FILE, unlessItFails } from '../../access/secrets.ts'
import { closing } from '../stored-data.ts'

const KEY_FILES = { [OWNER_KEY_FILE]: loadOwnerKey, [MESH_KEY_FILE]: loadMeshKey }

interface Limits {
  /** The steady time that the records' times are measured against. */
  readonly steady: number
  readonly records: readonly { output: string; record: string }[]
  /** No run is missing from the records. */
  readonly whole: boolean
}

/** Returns the guard's records from `folder`, if it holds the same agent as `draft` and is newer. */
export function laterLimits(folder: string, draft: string): Limits | undefined {
  if (readIfThere(join(folder, IDENTITY_FILE)) !== readIfThere(join(draft, IDENTITY_FILE))) return undefined
  const [present, saved] = [limitsIn(folder), limitsIn(draft)]
  return present && present.steady >= (saved?.steady ?? 0) ? present : undefined
}

export function carryLimits(draft: string, { steady, records, whole }: Limits): void {
  changeDraft(draft, db => {
    const advance = "UPDATE heartbeat SET beat = json_set(beat, '$.steady', max(beat ->> 'steady', ?))"
    db.prepare(advance).run(steady)
    if (whole) db.exec("UPDATE heartbeat SET beat = json_set(beat, '$.runsKept', json('true'))")
    const put = db.prepare('INSERT OR REPLACE INTO output_records VALUES (@output, @record)')
    for (const record of records) put.run(record)
  })
}

function limitsIn(folder: string): Limits | undefined {
  return readIfSound(folder, db => {
    const steady = db.prepare<[], unknown>("SELECT beat ->> 'steady' FROM heartbeat").pluck().get()
    const records = db
      .prepare<[], Limits['records'][number]>('SELECT output, record FROM output_records')
      .all()
    return typeof steady === 'number' ? { steady, records, whole: isMarkedWhole(folder) } : undefined
  })
}

/** Applies the revocations in `folder` to `draft`, if both hold the same agent or hub. */
export function carryRevocations(folder: string, draft: string): void {
  const identity = readIfThere(join(folder, IDENTITY_FILE))
  if (identity === undefined || identity !== readIfThere(join(draft, IDENTITY_FILE))) return
  for (const [name, load] of Object.entries(KEY_FILES)) {
    // A key is carried over only if it loads, since the backup is there to replace a damaged one.
    if (existsSync(join(folder, name)) && unlessItFails(() => load(folder, {})))
      copyFileSync(join(folder, name), join(draft, name))
  }
  const keys = rowsIn<{ digest: string }>(folder, 'SELECT digest FROM revoked_keys')
  const peers = rowsIn<Known>(folder, "SELECT * FROM known_peers WHERE state = 'revoked'")
  const sessions = rowsIn<{ digest: string }>(folder, 'SELECT digest FROM sessions').map(row => row.digest)
  changeDraft(draft, db => {
    migrate(db, [meshSchema, sessionsSchema])
    for (const key of keys) db.prepare('INSERT OR IGNORE INTO revoked_keys VALUES (:digest)').run(key)
    db.exec('DELETE FROM api_keys WHERE digest IN revoked_keys')
    for (const peer of peers) db.prepare(SAVE_PEER).run(peer)
    // A session that was lost to damage is ended too, which costs its user only a new sign-in.
    const ended = 'DELETE FROM sessions WHERE digest NOT IN (SELECT value FROM json_each(?))'
    db.prepare(ended).run(JSON.stringify(sessions))
  })
}

function rowsIn<Row>(folder: string, sql: string): Row[] {
  return readIfSound(folder, db => db.prepare<[], Row>(sql).all()) ?? []
}

/** A database that is missing or damaged is the usual reason for a restore, so it is no failure here. */
function readIfSound<Result>(folder: string, read: (db: Database) => Result): Result | undefined {
  return unlessItFails(() => closing(Connection.readOnly(join(folder, DATABASE_NAME)).db, read))
}

function changeDraft(draft: string, change: (db: Database) => void): void {
  closing(new Sqlite(join(draft, DATABASE_NAME), { fileMustExist: true }), change)
}
