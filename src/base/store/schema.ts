import type { Database } from 'better-sqlite3'
import { HerculesError } from '../errors.ts'

/** The tables of one service. Migration N is `migrations[N - 1]`: append, and never edit a released one. */
export interface Schema {
  readonly service: string
  readonly migrations: readonly string[]
  /** SQL that runs when the database is found to have lost some or all of its records. */
  readonly afterLoss?: string
  /** SQL that takes out of a backup what may quote a fact that has been forgotten. */
  readonly beforeBackup?: string
}

/** Brings every service up to date in one transaction, so a power cut leaves the old version or the new. */
export function migrate(db: Database, schemas: readonly Schema[]): void {
  db.transaction(() => {
    db.exec('CREATE TABLE IF NOT EXISTS migrations (service TEXT PRIMARY KEY, version INTEGER NOT NULL)')
    const versionOf = db.prepare<[string], number>('SELECT version FROM migrations WHERE service = ?').pluck()
    for (const { service, migrations } of schemas) {
      const version = versionOf.get(service) ?? 0
      if (version > migrations.length) throw tooNew(db.name, service)
      if (version === migrations.length) continue
      for (const migration of migrations.slice(version)) db.exec(migration)
      db.prepare('INSERT OR REPLACE INTO migrations VALUES (?, ?)').run(service, migrations.length)
    }
  })()
}

function tooNew(file: string, service: string): HerculesError {
  return new HerculesError(
    'DATA_TOO_NEW',
    `${file} was written by a newer Hercules Edge (its ${service} tables). Install that version, or restore an older backup.`,
  )
}
