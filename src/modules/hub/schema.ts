import type { Schema } from '../../base/store/schema.ts'

export const registrySchema: Schema = {
  service: 'registry',
  migrations: [
    'CREATE TABLE leases (agentId TEXT PRIMARY KEY, host TEXT NOT NULL, port INTEGER NOT NULL, expires INTEGER NOT NULL)',
  ],
}

export const fleetSchema: Schema = {
  service: 'fleet',
  migrations: [
    `-- Filled here, so that a file salvaged from a damaged one has another, and its cursors no longer count.
    CREATE TABLE fleet_state (id INTEGER PRIMARY KEY CHECK (id = 1), generation TEXT NOT NULL);
    INSERT INTO fleet_state VALUES (1, lower(hex(randomblob(8))));

    -- heard and every column named received are in steady time. about, queue and cursors are JSON.
    CREATE TABLE fleet_agents (
      id TEXT PRIMARY KEY, lastContact INTEGER NOT NULL, heard INTEGER NOT NULL,
      about TEXT, queue TEXT, lineage TEXT, cursors TEXT
    );

    -- An open record is one that its agent may yet change. It is in doubt until the agent has named it again.
    CREATE TABLE fleet_records (
      agent TEXT NOT NULL, lane TEXT NOT NULL, name TEXT NOT NULL, position INTEGER NOT NULL,
      subject TEXT, at INTEGER, open INTEGER NOT NULL, in_doubt INTEGER NOT NULL,
      received INTEGER NOT NULL, body TEXT NOT NULL,
      UNIQUE (agent, lane, name)
    );
    CREATE INDEX fleet_records_in_time ON fleet_records (agent, lane, at);
    CREATE INDEX fleet_records_open ON fleet_records (agent, lane, in_doubt) WHERE open;
    CREATE INDEX fleet_records_by_age ON fleet_records (received) WHERE NOT open;

    CREATE TABLE fleet_rejections (
      agent TEXT NOT NULL, lane TEXT NOT NULL, name TEXT NOT NULL, reason TEXT NOT NULL, received INTEGER NOT NULL,
      UNIQUE (agent, lane, name)
    );

    -- A channel's share of one block of an agent's log. rank orders an agent's epochs. Times lack the correction.
    CREATE TABLE fleet_spans (
      id INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, channel TEXT NOT NULL,
      epoch TEXT NOT NULL, rank INTEGER NOT NULL, block INTEGER NOT NULL, steady INTEGER NOT NULL,
      era INTEGER, correction INTEGER, simulated INTEGER NOT NULL, received INTEGER NOT NULL,
      firstSeq INTEGER NOT NULL, firstAt INTEGER NOT NULL, lastSeq INTEGER NOT NULL, lastAt INTEGER NOT NULL,
      UNIQUE (agent, epoch, block, steady, channel)
    );
    CREATE INDEX fleet_spans_in_order ON fleet_spans (agent, channel, rank, block);

    CREATE TABLE fleet_samples (
      span INTEGER NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL, value REAL, PRIMARY KEY (span, seq)
    ) WITHOUT ROWID;`,
    `-- basis is JSON. Where the agent did not send them, both are null and the channel's own hold.
    ALTER TABLE fleet_spans ADD COLUMN every INTEGER;
    ALTER TABLE fleet_spans ADD COLUMN basis TEXT;`,
  ],
}
