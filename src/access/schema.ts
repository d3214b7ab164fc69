import type { Schema } from '../base/store/schema.ts'

export const meshSchema: Schema = {
  service: 'mesh',
  migrations: [
    `CREATE TABLE known_peers (
       fingerprint TEXT PRIMARY KEY,
       id TEXT NOT NULL,
       role TEXT NOT NULL,
       state TEXT NOT NULL,
       proof TEXT,
       address TEXT,
       manifest TEXT
     );
     CREATE TABLE api_keys (name TEXT PRIMARY KEY, digest TEXT NOT NULL UNIQUE, created_at INTEGER NOT NULL);
     CREATE TABLE caller_tokens (caller TEXT NOT NULL, steady INTEGER NOT NULL, tokens INTEGER NOT NULL);
     CREATE TABLE peer_results (
       peer TEXT NOT NULL,
       intent TEXT NOT NULL,
       successes REAL NOT NULL,
       failures REAL NOT NULL,
       wins INTEGER NOT NULL,
       PRIMARY KEY (peer, intent)
     ) WITHOUT ROWID;`,
    `-- So that a restore can tell a key that was revoked from one that damage took.
     CREATE TABLE revoked_keys (digest TEXT PRIMARY KEY) WITHOUT ROWID`,
  ],
}
