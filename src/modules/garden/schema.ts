import type { Schema } from '../../base/store/schema.ts'

/** An agent and a hub keep their lessons and skills alike. */
export const itemsSchema: Schema = {
  service: 'garden shelf',
  migrations: [
    `CREATE TABLE garden_items (
       seq INTEGER PRIMARY KEY,
       source TEXT NOT NULL,
       id TEXT NOT NULL,
       kind TEXT NOT NULL,
       at INTEGER NOT NULL,
       readers TEXT NOT NULL,
       terms TEXT NOT NULL,
       item TEXT NOT NULL,
       UNIQUE (id, source)
     );
     CREATE INDEX garden_item_counts ON garden_items (source, kind, readers);
     CREATE VIRTUAL TABLE garden_search USING fts5 (
       readers, terms, content = garden_items, content_rowid = seq, detail = none, columnsize = 0,
       tokenize = "ascii tokenchars ':-_'"
     );
     CREATE TRIGGER garden_item_added AFTER INSERT ON garden_items BEGIN
       INSERT INTO garden_search (rowid, readers, terms) VALUES (new.seq, new.readers, new.terms);
     END;
     CREATE TRIGGER garden_item_removed AFTER DELETE ON garden_items BEGIN
       INSERT INTO garden_search (garden_search, rowid, readers, terms)
       VALUES ('delete', old.seq, old.readers, old.terms);
     END;`,
  ],
}

export const agentGardenSchema: Schema = {
  service: 'garden base',
  migrations: [
    `CREATE TABLE garden_proposals (
       seq INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       link TEXT NOT NULL,
       state TEXT NOT NULL,
       viaHub INTEGER NOT NULL,
       reason TEXT NOT NULL,
       item TEXT NOT NULL,
       receivedAt INTEGER NOT NULL,
       decidedAt INTEGER,
       expiresSteady INTEGER NOT NULL,
       devices TEXT NOT NULL
     );
     CREATE TABLE garden_digests (hub TEXT PRIMARY KEY, since TEXT, steady INTEGER NOT NULL);`,
  ],
}

export const hubGardenSchema: Schema = {
  service: 'garden hub',
  migrations: [
    `CREATE TABLE garden_agents (id TEXT PRIMARY KEY, introduction TEXT NOT NULL);
     CREATE TABLE garden_offers (
       agent TEXT NOT NULL,
       link TEXT NOT NULL,
       reason TEXT NOT NULL,
       expiresSteady INTEGER NOT NULL,
       PRIMARY KEY (agent, link)
     );
     CREATE TABLE garden_imports (
       target TEXT NOT NULL,
       source TEXT NOT NULL,
       id TEXT NOT NULL,
       at INTEGER NOT NULL,
       UNIQUE (target, source, id)
     );`,
  ],
}
