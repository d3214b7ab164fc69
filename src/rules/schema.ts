import type { Schema } from '../store/schema.ts'

export const rulesSchema: Schema = {
  service: 'rules',
  migrations: [
    'CREATE TABLE rule_state (kind TEXT, id TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, id)) WITHOUT ROWID',
  ],
}
