/**
 * No record is copied for sending: the change log (`sync_journal`) only names it. Triggers write that entry, so it
 * is in the record's own commit whoever writes it and however early. A record that changes moves to the end of
 * the log. Entries stay after sending, for a hub that goes back to a backup, and go with their records.
 */
import type { RecordLane } from './protocol/batch.ts'
import type { Schema } from '../../base/store/schema.ts'

export interface Source {
  readonly table: string
  /** The column by which an entry finds its record. */
  readonly ref: string
  /** The SQL for the record's name at the hub, from row `NEW`. A restore reuses ids, but not times. */
  readonly name: string
}

/** The first migration is generated from this table, so a change here needs a new migration. */
export const SOURCES: Readonly<Record<RecordLane, Source>> = {
  alert: { table: 'alerts', ref: 'id', name: 'NEW.id' },
  publication: { table: 'sync_publications', ref: 'name', name: 'NEW.name' },
  channel: { table: 'history_channels', ref: 'id', name: 'NEW.id' },
  action: { table: 'actions', ref: 'id', name: "NEW.id || '@' || NEW.at" },
  gap: { table: 'gaps', ref: 'id', name: "NEW.id || '@' || NEW.from_at" },
  correction: { table: 'sample_blocks', ref: 'id', name: 'NEW.id' },
}

/** Until there is a hub, `sync_state` is empty and nothing is noted. */
function noteOn(event: string, lane: RecordLane): string {
  const { table, ref, name } = SOURCES[lane]
  return `CREATE TRIGGER sync_${lane}_${event.slice(0, 6)} AFTER ${event} ON ${table} BEGIN
    UPDATE sync_state SET head = head + 1;
    INSERT INTO sync_journal SELECT '${lane}', NEW.${ref}, ${name}, head FROM sync_state WHERE true
      ON CONFLICT DO UPDATE SET position = excluded.position;
  END;`
}

function forgetOnDelete(lane: RecordLane): string {
  const { table, ref } = SOURCES[lane]
  const line = `sync_journal WHERE lane = '${lane}' AND ref = +OLD.${ref}`
  return `CREATE TRIGGER sync_${lane}_delete AFTER DELETE ON ${table} BEGIN
    UPDATE sync_state SET lost_records = lost_records + 1
      WHERE (SELECT position FROM ${line}) > coalesce(progress ->> '$.cursors.${lane}', 0);
    DELETE FROM ${line};
  END;`
}

export const syncSchema: Schema = {
  service: 'sync',
  migrations: [
    `-- head is the journal's last position. enrolled is the epoch in which older records were added to it.
    CREATE TABLE sync_state (
      id INTEGER PRIMARY KEY CHECK (id = 1), head INTEGER NOT NULL, enrolled TEXT,
      lost_records INTEGER NOT NULL DEFAULT 0, progress TEXT
    );
    CREATE TABLE sync_journal (
      lane TEXT NOT NULL, ref NOT NULL, name TEXT NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (lane, ref)
    ) WITHOUT ROWID;
    CREATE INDEX sync_journal_in_order ON sync_journal (lane, position);

    -- name is a digest of the kind and key, so that withdrawing what was never sent gives nothing away.
    CREATE TABLE sync_publications (name TEXT PRIMARY KEY, body TEXT);

    ${(['alert', 'publication', 'channel', 'action', 'gap'] as const)
      .map(lane => noteOn('insert', lane) + noteOn('update', lane) + forgetOnDelete(lane))
      .join('\n')}
    ${noteOn('update OF correction', 'correction') + forgetOnDelete('correction')}`,
  ],
}
