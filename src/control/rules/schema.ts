import type { Schema } from '../../base/store/schema.ts'

export const rulesSchema: Schema = {
  service: 'rules',
  migrations: [
    'CREATE TABLE rule_state (kind TEXT, id TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, id)) WITHOUT ROWID',
    `UPDATE rule_state SET kind = 'pause', value = json_object('until', value + 0, 'by', 'owner', 'stated', json('true'))
     WHERE kind = 'override'`,
  ],
}
