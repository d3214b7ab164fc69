import { boundsOf, newestFirst, type Positioned, type Slice } from '../../base/slice.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { Reader, Store } from '../../base/store/store.ts'
import { packText, unpackText } from '../../base/messages.ts'
import { type Alert, wordAlert } from './alert.ts'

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
    `-- text and latestText are the messages of which message and latest are the English wording.
     ALTER TABLE alerts ADD COLUMN text TEXT;
     ALTER TABLE alerts ADD COLUMN latest TEXT;
     ALTER TABLE alerts ADD COLUMN latestText TEXT;
     ALTER TABLE alerts ADD COLUMN clearedAt INTEGER;
     ALTER TABLE alerts ADD COLUMN returnedAt INTEGER;`,
  ],
}

const KEEP_ALERTS = 20_000
const COLUMNS =
  'id, key, severity, message, at, era, toldAt, acknowledgedAt, resolvedAt, text, latest, latestText, clearedAt, returnedAt'

type Row = Omit<Alert, 'text' | 'latest'> & { message: string } & Record<
    'text' | 'latest' | 'latestText',
    string | null
  >

/** Returns the stored destinations that the profile does not list, such as paired chats. */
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

  /** Queues a save of the fields that change often. They are read when the next batch is written. */
  refresh(present: () => Alert | undefined): void {
    const update = `UPDATE alerts SET latest = :latest, clearedAt = :clearedAt, latestText = :latestText,
                    returnedAt = :returnedAt WHERE id = :id`
    this.#store.defer(() => {
      const alert = present()
      if (alert) this.#store.run(update, rowOf(alert))
    })
  }

  /** This must run inside a change of the store. */
  write(alert: Alert): void {
    const insert = `INSERT OR REPLACE INTO alerts (${COLUMNS}) VALUES (${COLUMNS.replace(/\w+/g, ':$&')})`
    const seq = Number(this.#store.run(insert, rowOf(alert)).lastInsertRowid)
    this.#store.run('DELETE FROM alerts WHERE seq <= ? AND resolvedAt IS NOT NULL', seq - KEEP_ALERTS)
  }

  /** Shifts the times of alerts raised under an unset clock, which also stamped their later events. */
  correct(era: number, offsetMs: number): void {
    const update = `UPDATE alerts SET era = NULL, at = at + :offsetMs, acknowledgedAt = acknowledgedAt + :offsetMs,
                    resolvedAt = resolvedAt + :offsetMs WHERE era = :era`
    void this.#store.keep(() => this.#store.run(update, { era, offsetMs }))
  }

  recipients(): string[] {
    return recipientsIn(this.#store)
  }

  /** This must run inside a change of the store. */
  writeRecipients(destinations: readonly string[]): void {
    this.#store.run('DELETE FROM alert_recipients')
    for (const each of destinations) this.#store.run('INSERT INTO alert_recipients VALUES (?)', each)
  }

  unresolved(): Alert[] {
    return this.#store
      .all<Row>(`SELECT ${COLUMNS} FROM alerts WHERE resolvedAt IS NULL ORDER BY at`)
      .map(alertOf)
  }

  resolved(slice: Slice): Positioned<Alert>[] {
    const sql = `SELECT seq AS position, ${COLUMNS} FROM alerts WHERE resolvedAt IS NOT NULL ${newestFirst('seq')}`
    return this.#store
      .all<Row & { position: number }>(sql, boundsOf(slice))
      .map(({ position, ...row }) => ({ position, item: alertOf(row) }))
  }
}

function rowOf({ text, latest, ...alert }: Alert): Row {
  return {
    ...alert,
    message: wordAlert(text),
    text: packText(text),
    latest: latest && wordAlert(latest),
    latestText: latest && packText(latest),
  }
}

function alertOf({ message, text, latest, latestText, ...row }: Row): Alert {
  return { ...row, text: unpackText(message, text), latest: latest && unpackText(latest, latestText) }
}
