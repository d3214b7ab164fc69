import type { Schema } from '../../base/store/schema.ts'

export const reflectionSchema: Schema = {
  service: 'reflection',
  migrations: [
    `-- day counts whole days of steady time.
     CREATE TABLE reflection_counts (
       day INTEGER NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL, measure TEXT NOT NULL, count INTEGER NOT NULL,
       PRIMARY KEY (day, topic, name, measure)
     ) WITHOUT ROWID;

     -- Each lane keeps its own latest answers, so a busy caller cannot push out a rare skill's.
     CREATE TABLE reflection_answers (
       id INTEGER PRIMARY KEY, lane TEXT NOT NULL, day INTEGER NOT NULL, traceId TEXT NOT NULL,
       byOwner INTEGER NOT NULL, source TEXT NOT NULL, name TEXT NOT NULL, triggerAt INTEGER,
       outcome TEXT NOT NULL, verdict TEXT
     );
     CREATE INDEX reflection_lanes ON reflection_answers (lane, id);

     CREATE TABLE reflection_notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;`,
  ],
}
