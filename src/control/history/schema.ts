/**
 * Samples are only ever appended, with no index, so that a minute of them dirties a few pages of the card.
 * They are found through blocks. A block is a run of consecutive samples that share an hour, a run of the
 * agent and a state of the clock, and in which time never goes back. So what is true of all its samples is
 * stored once, and correcting their times changes one row. Each channel in a block has a roll-up.
 */
import type { Schema } from '../../base/store/schema.ts'

const NEW_EPOCH = 'lower(hex(randomblob(8)))'
const RENEW_EPOCH = `UPDATE history_state SET epoch = ${NEW_EPOCH}`

/** This value of `audited_block` says that the log may have lost its start, with no gap recorded yet. */
export const BEGINNING_UNAUDITED = -1

export const historySchema: Schema = {
  service: 'history',
  migrations: [
    `-- Filled here, so that a file salvaged from a damaged one has an epoch of its own, and is audited.
    CREATE TABLE history_state (
      id INTEGER PRIMARY KEY CHECK (id = 1), epoch TEXT NOT NULL, audited_block INTEGER NOT NULL
    );
    INSERT INTO history_state VALUES (1, ${NEW_EPOCH}, 0);

    CREATE TABLE history_channels (id TEXT PRIMARY KEY, info TEXT NOT NULL, removed INTEGER NOT NULL) WITHOUT ROWID;

    -- packs.ts describes data. last_id is the id of the last sample in it.
    CREATE TABLE sample_packs (last_id INTEGER PRIMARY KEY, at INTEGER NOT NULL, data BLOB NOT NULL);

    -- id is that of the first sample. correction is added to every time in the block; start already has it.
    CREATE TABLE sample_blocks (
      id INTEGER PRIMARY KEY, start INTEGER NOT NULL, era INTEGER, correction INTEGER, steady INTEGER NOT NULL,
      epoch TEXT NOT NULL, simulated INTEGER NOT NULL, has_samples INTEGER NOT NULL DEFAULT 1
    );

    -- slot stands for the channel in this block's samples. The columns from last_id on are set as the block ends.
    CREATE TABLE rollups (
      block INTEGER NOT NULL, channel TEXT NOT NULL, slot INTEGER NOT NULL, every INTEGER NOT NULL,
      first_id INTEGER NOT NULL, first_seq INTEGER NOT NULL, first_at INTEGER NOT NULL,
      last_id INTEGER, last_seq INTEGER, last_at INTEGER, last_value REAL, count INTEGER, faults INTEGER,
      min REAL, min_at INTEGER, max REAL, max_at INTEGER, held_ms INTEGER, area REAL,
      PRIMARY KEY (block, channel)
    ) WITHOUT ROWID;

    -- from_id and to_id place each end among the samples, whatever the clock did: the id of the one that follows.
    CREATE TABLE gaps (
      id INTEGER PRIMARY KEY, channel TEXT NOT NULL, cause TEXT NOT NULL, detail TEXT, lost INTEGER,
      from_id INTEGER NOT NULL, from_at INTEGER NOT NULL, from_era INTEGER,
      to_id INTEGER, to_at INTEGER, to_era INTEGER,
      least_ms INTEGER NOT NULL, corrected INTEGER NOT NULL
    );
    CREATE INDEX gaps_by_end ON gaps (channel, to_at);`,
    `-- The unit, limits and calibration of a channel's samples in the blocks before end_block, back to the row before.
    CREATE TABLE earlier_bases (
      channel TEXT NOT NULL, end_block INTEGER NOT NULL, basis TEXT NOT NULL, PRIMARY KEY (channel, end_block)
    ) WITHOUT ROWID;

    -- The samples after unsent_after wait for a hub, and the newest most_unsent of them outlive history.keep.
    ALTER TABLE history_state ADD COLUMN unsent_after INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE history_state ADD COLUMN most_unsent INTEGER NOT NULL DEFAULT 0;`,
    `-- detail is in English. This is the same as a message, to be worded for other readers.
    ALTER TABLE gaps ADD COLUMN detail_message TEXT`,
  ],
  // A loss begins a new epoch: the lost samples may have reached a hub, and their numbers will be reused.
  afterLoss: `${RENEW_EPOCH}, audited_block = ${BEGINNING_UNAUDITED}`,
}

/** The id that the next sample takes. Damage can leave a roll-up whose samples are gone. */
export const NEXT_SAMPLE_ID = `(1 + max(
  coalesce((SELECT max(last_id) FROM sample_packs), 0),
  coalesce((SELECT max(id) FROM sample_blocks), 0),
  coalesce((SELECT max(coalesce(last_id, first_id)) FROM rollups WHERE block = (SELECT max(block) FROM rollups)), 0)
))`

/** Gives new samples a new epoch. Call it on a restored database before the agent starts. */
export function renewEpoch(db: { exec(sql: string): unknown }): void {
  db.exec(RENEW_EPOCH)
}
