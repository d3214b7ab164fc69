import type { Schema } from '../../base/store/schema.ts'

export const outputsSchema: Schema = {
  service: 'outputs',
  migrations: [
    `CREATE TABLE output_records (output TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;
     CREATE TABLE actions (
       id INTEGER PRIMARY KEY,
       at INTEGER NOT NULL,
       era INTEGER,
       output TEXT NOT NULL,
       changed INTEGER NOT NULL,
       details TEXT NOT NULL
     );
     CREATE INDEX actions_that_moved ON actions (output, at) WHERE changed;
     CREATE INDEX actions_in_doubt ON actions (era) WHERE era IS NOT NULL;`,
    `-- The first release gave an interrupted run's whole grant as its length.
     UPDATE actions SET details = json_set(details, '$.chargedMs', details ->> 'ranMs', '$.ranMs', 0)
     WHERE changed AND details ->> 'code' = 'INTERRUPTED';`,
  ],
}
