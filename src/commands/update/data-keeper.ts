/** What an update needs to know of data folders. */
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { DATABASE_NAME } from '../../base/store/database-file.ts'
import { systemClock } from '../../base/system-clock.ts'
import { backUp } from '../backup/backup.ts'
import { contentsOf } from '../backup/contents.ts'
import { checkIntegrity, readDatabase, servicesIn } from '../stored-data.ts'
import type { Migrations } from './journal.ts'

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0

export type DataKeeper = typeof dataKeeper

export const dataKeeper = {
  /** A folder with no database counts as empty. */
  bytesIn(folder: string): number {
    if (sizeOf(join(folder, DATABASE_NAME)) === 0) return 0
    const files = [DATABASE_NAME, `${DATABASE_NAME}-wal`, ...contentsOf(folder).files]
    return files.reduce((sum, file) => sum + sizeOf(join(folder, file)), 0)
  },
  async backUp(folder: string, file: string): Promise<Migrations> {
    await backUp({ folder, file, clock: systemClock() })
    return readDatabase(folder, (_, db) => Object.fromEntries(servicesIn(db)))
  },
  /** Whether the database is sound, and its tables are still as these migrations left them. */
  fits: (folder: string, migrations: Migrations): Promise<boolean> =>
    readDatabase(folder, (_, db) => {
      checkIntegrity(db)
      const found = servicesIn(db)
      return Object.entries(migrations).every(([service, count]) => found.get(service) === count)
    }).catch(() => false),
}
