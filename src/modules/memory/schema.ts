import type { Schema } from '../../base/store/schema.ts'

/** `turns` belongs to the assistant's conversations. It is made here because a released migration cannot change. */
export const memorySchema: Schema = {
  service: 'memory',
  migrations: [
    `CREATE TABLE facts (
       id INTEGER PRIMARY KEY AUTOINCREMENT,
       at INTEGER NOT NULL,
       era INTEGER,
       author TEXT NOT NULL,
       text TEXT NOT NULL,
       stems TEXT NOT NULL,
       source TEXT NOT NULL, -- the agent that shared it; empty for this agent's own
       state TEXT NOT NULL, -- private, shared, or hidden for another's fact that was forgotten here
       UNIQUE (source, text)
     );
     CREATE TABLE fact_sharing (ever INTEGER PRIMARY KEY);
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
       private INTEGER NOT NULL,
       outside INTEGER NOT NULL
     );`,
    "INSERT INTO fact_search (fact_search, rank) VALUES ('secure-delete', 1)",
  ],
  // The index is rebuilt because it still holds the words of facts that 0.1.0 deleted.
  beforeBackup: "DELETE FROM turns; INSERT INTO fact_search (fact_search) VALUES ('rebuild')",
}
