import type { Schema } from '../../../base/store/schema.ts'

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
