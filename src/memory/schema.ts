import type { Schema } from '../store/schema.ts'

export const memorySchema: Schema = {
  service: 'memory',
  migrations: [
    `CREATE TABLE facts (
       id INTEGER PRIMARY KEY AUTOINCREMENT,
       at INTEGER NOT NULL,
       era INTEGER,
       author TEXT NOT NULL,
       text TEXT NOT NULL UNIQUE,
       stems TEXT NOT NULL
     );
     CREATE VIRTUAL TABLE fact_search USING fts5 (
       stems, content = facts, content_rowid = id, tokenize = 'unicode61 remove_diacritics 0'
     );
     CREATE TRIGGER fact_added AFTER INSERT ON facts BEGIN
       INSERT INTO fact_search (rowid, stems) VALUES (new.id, new.stems);
     END;
     CREATE TRIGGER fact_removed AFTER DELETE ON facts BEGIN
       INSERT INTO fact_search (fact_search, rowid, stems) VALUES ('delete', old.id, old.stems);
     END;
     CREATE TABLE turns (
       id INTEGER PRIMARY KEY,
       conversation TEXT NOT NULL,
       steady INTEGER NOT NULL,
       said TEXT NOT NULL,
       answer TEXT NOT NULL,
       private INTEGER NOT NULL
     );`,
  ],
}
