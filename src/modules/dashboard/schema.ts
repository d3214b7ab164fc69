import type { Schema } from '../../base/store/schema.ts'

export const sessionsSchema: Schema = {
  service: 'sessions',
  migrations: [
    'CREATE TABLE sessions (digest TEXT PRIMARY KEY, keyMark TEXT NOT NULL, expiresSteady INTEGER NOT NULL)',
  ],
}
