import type { Schema } from '../../base/store/schema.ts'

export const telegramSchema: Schema = {
  service: 'telegram',
  migrations: [
    `CREATE TABLE telegram (
       bot INTEGER NOT NULL,
       kind TEXT NOT NULL,
       key TEXT NOT NULL,
       value TEXT NOT NULL,
       PRIMARY KEY (bot, kind, key)
     )`,
  ],
}
