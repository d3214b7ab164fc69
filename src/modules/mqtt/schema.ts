import type { Schema } from '../../base/store/schema.ts'

export const mqttSchema: Schema = {
  service: 'mqtt',
  migrations: [
    `CREATE TABLE mqtt_published (
       topic TEXT NOT NULL,
       component TEXT NOT NULL,
       platform TEXT NOT NULL,
       PRIMARY KEY (topic, component)
     ) WITHOUT ROWID;`,
  ],
}
