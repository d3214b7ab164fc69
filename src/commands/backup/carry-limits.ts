/** A restore turns back the records, but not what the pump has done today. */
import { join } from 'node:path'
import Sqlite, { type Database } from 'better-sqlite3'
import { readIfThere } from '../../base/files.ts'
import { Connection } from '../../base/store/connection.ts'
import { DATABASE_NAME, isMarkedWhole } from '../../base/store/database-file.ts'
import { IDENTITY_FILE } from '../../access/data-folder.ts'

export interface Limits {
  /** The steady time that the records' times are measured against. */
  readonly steady: number
  readonly records: readonly { output: string; record: string }[]
  /** No run is missing from them. */
  readonly whole: boolean
}

/** The guard's ledger in `folder`, if that is the same agent as in `draft`, and at a later time. */
export function laterLimits(folder: string, draft: string): Limits | undefined {
  if (readIfThere(join(folder, IDENTITY_FILE)) !== readIfThere(join(draft, IDENTITY_FILE))) return undefined
  const [present, saved] = [limitsIn(folder), limitsIn(draft)]
  return present && present.steady >= (saved?.steady ?? 0) ? present : undefined
}

export function carryLimits(draft: string, { steady, records, whole }: Limits): void {
  const db = new Sqlite(join(draft, DATABASE_NAME), { fileMustExist: true })
  try {
    const advance = "UPDATE heartbeat SET beat = json_set(beat, '$.steady', max(beat ->> 'steady', ?))"
    db.prepare(advance).run(steady)
    if (whole) db.exec("UPDATE heartbeat SET beat = json_set(beat, '$.runsKept', json('true'))")
    const put = db.prepare('INSERT OR REPLACE INTO output_records VALUES (@output, @record)')
    for (const record of records) put.run(record)
  } finally {
    db.close()
  }
}

function limitsIn(folder: string): Limits | undefined {
  let db: Database | undefined
  try {
    db = Connection.readOnly(join(folder, DATABASE_NAME)).db
    const steady = db.prepare<[], unknown>("SELECT beat ->> 'steady' FROM heartbeat").pluck().get()
    const records = db
      .prepare<[], Limits['records'][number]>('SELECT output, record FROM output_records')
      .all()
    return typeof steady === 'number' ? { steady, records, whole: isMarkedWhole(folder) } : undefined
  } catch {
    // A database that is missing or damaged is the usual reason for a restore.
    return undefined
  } finally {
    db?.close()
  }
}
