import type { Notice } from '../../base/notices.ts'
import { boundsOf, newestFirst, type Positioned, positioned, type Slice } from '../../base/slice.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { Reader, Store } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'

export const alertsSchema: Schema = {
  service: 'alerts',
  migrations: [
    `CREATE TABLE alerts (
       seq INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       key TEXT NOT NULL,
       severity TEXT NOT NULL,
       message TEXT NOT NULL,
       at INTEGER NOT NULL,
       era INTEGER,
       toldAt INTEGER NOT NULL,
       acknowledgedAt INTEGER,
       resolvedAt INTEGER
     );
     CREATE TABLE alert_recipients (destination TEXT PRIMARY KEY);`,
    `ALTER TABLE alerts ADD COLUMN latest TEXT;
     ALTER TABLE alerts ADD COLUMN clearedAt INTEGER;`,
    `ALTER TABLE alerts ADD COLUMN clearedRussian TEXT;
     ALTER TABLE alerts ADD COLUMN returnedAt INTEGER;`,
    'ALTER TABLE alerts ADD COLUMN messageRussian TEXT',
  ],
}

const KEEP_ALERTS = 20_000
const COLUMNS =
  'id, key, severity, message, at, era, toldAt, acknowledgedAt, resolvedAt, latest, clearedAt, clearedRussian, returnedAt, messageRussian'

/** Its stamp is when it was raised. */
export interface Alert extends Omit<Notice, 'current'>, Stamp, Progress {
  readonly message: string
  readonly id: string
  /** `message` in Russian, for when the alert is over and nothing can word it again. */
  readonly messageRussian: string | null
  /** In steady time. */
  readonly toldAt: number
  readonly acknowledgedAt: number | null
  readonly resolvedAt: number | null
}

/** What changes while an alert is raised, too often to save each time. */
export interface Progress {
  /** How it read when it was last saved, if that is not `message`. A hub lists this, and so does the next run. */
  readonly latest: string | null
  /** When the cause of an alert that comes and goes last went away, in steady time. */
  readonly clearedAt: number | null
  /** `latest` in Russian while the cause is away, when nothing would word it again after a restart. */
  readonly clearedRussian: string | null
  /** When the cause came back after an acknowledgement, in steady time, until that is told. */
  readonly returnedAt: number | null
}

/** The destinations beside the profile's, such as paired chats. */
export function recipientsIn(reader: Reader): string[] {
  return reader
    .all<{ destination: string }>('SELECT destination FROM alert_recipients')
    .map(row => row.destination)
}

export class AlertTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  save(alert: Alert): void {
    void this.#store.keep(() => this.write(alert))
  }

  /** Saves what can change every minute, with the next batch of the log, as it is by then. */
  refresh(present: () => Alert | undefined): void {
    const update = `UPDATE alerts SET latest = :latest, clearedAt = :clearedAt, clearedRussian = :clearedRussian,
                    returnedAt = :returnedAt WHERE id = :id`
    this.#store.defer(() => {
      const alert = present()
      if (alert) this.#store.run(update, alert)
    })
  }

  /** Only inside a change. */
  write(alert: Alert): void {
    const insert = `INSERT OR REPLACE INTO alerts (${COLUMNS}) VALUES (${COLUMNS.replace(/\w+/g, ':$&')})`
    const seq = Number(this.#store.run(insert, alert).lastInsertRowid)
    this.#store.run('DELETE FROM alerts WHERE seq <= ? AND resolvedAt IS NOT NULL', seq - KEEP_ALERTS)
  }

  /** An alert of a doubtful era was acknowledged or resolved, if at all, by the same wrong clock. */
  correct(era: number, offsetMs: number): void {
    const update = `UPDATE alerts SET era = NULL, at = at + :offsetMs, acknowledgedAt = acknowledgedAt + :offsetMs,
                    resolvedAt = resolvedAt + :offsetMs WHERE era = :era`
    void this.#store.keep(() => this.#store.run(update, { era, offsetMs }))
  }

  recipients(): string[] {
    return recipientsIn(this.#store)
  }

  /** Only inside a change. */
  writeRecipients(destinations: readonly string[]): void {
    this.#store.run('DELETE FROM alert_recipients')
    for (const each of destinations) this.#store.run('INSERT INTO alert_recipients VALUES (?)', each)
  }

  unresolved(): Alert[] {
    return this.#store.all(`SELECT ${COLUMNS} FROM alerts WHERE resolvedAt IS NULL ORDER BY at`)
  }

  resolved(slice: Slice): Positioned<Alert>[] {
    const sql = `SELECT seq AS position, ${COLUMNS} FROM alerts WHERE resolvedAt IS NOT NULL ${newestFirst('seq')}`
    return this.#store.all<Alert & { position: number }>(sql, boundsOf(slice)).map(positioned)
  }
}
