import { appendFileSync, mkdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { systemClock } from '../../base/system-clock.ts'
import { DATABASE_NAME } from '../../base/store/database-file.ts'
import { runDetached } from './detach.ts'
import { workFolder } from './journal.ts'
import { runner } from './machine.ts'
import { type DataKeeper, Updater } from './updater.ts'
import { backUp } from '../backup/backup.ts'
import { contentsOf } from '../backup/contents.ts'
import { checkIntegrity, readDatabase, servicesIn } from '../stored-data.ts'

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0

export const dataKeeper: DataKeeper = {
  bytesIn(folder) {
    if (sizeOf(join(folder, DATABASE_NAME)) === 0) return 0
    const files = [DATABASE_NAME, `${DATABASE_NAME}-wal`, ...contentsOf(folder).files]
    return files.reduce((sum, file) => sum + sizeOf(join(folder, file)), 0)
  },
  async backUp(folder, file) {
    await backUp({ folder, file, clock: systemClock() })
    return readDatabase(folder, (_, db) => Object.fromEntries(servicesIn(db)))
  },
  fits: (folder, migrations) =>
    readDatabase(folder, (_, db) => {
      checkIntegrity(db)
      const found = servicesIn(db)
      return Object.entries(migrations).every(([service, count]) => found.get(service) === count)
    }).catch(() => false),
}

/** Runs this command again with `args`, apart from the terminal. */
export function carryOnDetached(args: readonly string[]): Promise<number> {
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1, 2)]
  return runDetached(openRoot(), [...self, ...args])
}

/** Gives `work` this machine's updater. What it says, and why it fails, also goes to a log. */
export async function withUpdater(
  print: (line: string) => void,
  work: (updater: Updater) => Promise<void>,
): Promise<void> {
  const [root, clock] = [openRoot(), systemClock()]
  const log = (line: string): void => {
    try {
      appendFileSync(join(workFolder(root), 'log'), `${new Date(clock.now()).toISOString()} ${line}\n`)
    } catch (error) {
      print(`The log cannot be written (${codeOf(error)}).`)
    }
  }
  const say = (line: string): void => {
    print(line)
    log(line)
  }
  try {
    await work(new Updater({ root, clock, run: runner(process.env), say }, dataKeeper))
  } catch (error) {
    log(messageOf(error))
    throw error instanceof HerculesError ? error : new HerculesError('UPDATE_FAILED', messageOf(error))
  }
}

function openRoot(): string {
  if (process.getuid?.() !== 0) {
    throw new HerculesError('NOT_ROOT', 'Only root can install packages. Run this with sudo.')
  }
  const root = resolve(process.env.DPKG_ROOT || '/')
  // Whatever the owner's mask, the service's user must be able to run the saved program.
  process.umask(0o022)
  mkdirSync(workFolder(root), { recursive: true })
  return root
}
