import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { Clock } from '../../base/clock.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { VERSION } from '../../base/package.ts'
import { readDatabase } from '../stored-data.ts'
import { realTarget, writeWholeFile } from '../../base/whole-file.ts'
import { type Contents, contentsOf } from './contents.ts'
import { checkSeal, pack, type SavedFile } from './format.ts'
import { dataFolder } from '../../access/data-folder.ts'
import { systemClock } from '../../base/system-clock.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print, printError } from '../../cli/terminal.ts'

/** Files are limited in size, because each is read into memory whole. */
const LARGEST_FILE_MB = 64

export interface BackupOptions {
  readonly folder: string
  readonly file: string
  readonly force?: boolean
  readonly clock: Clock
}

export interface Backup extends Contents {
  readonly bytes: number
  /** Whether only its owner can read the file. It is false on a file system without permissions, like FAT. */
  readonly private: boolean
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { force: flag, data: text, simulate: flag }, 1)
  const file = required(positionals[0], 'FILE')
  const folder = dataFolder(values.data, values.simulate, process.env)
  const backup = await backUp({ folder, file, force: values.force, clock: systemClock() })
  const size = `${(backup.bytes / 1e6).toFixed(1)} MB`
  print(`Saved and verified ${file} (${size}): the database and the other files of ${folder}.`)
  print('It holds secrets, such as keys, and is not encrypted. Keep it private, and off this machine.')
  if (!backup.private) printError('That disk keeps no permissions, so anyone who has it can read the file.')
  if (backup.leftOut.length > 0) printError(`Left out, as not ordinary files: ${backup.leftOut.join(', ')}.`)
  return 0
}

/** Saves a data folder, an agent's or a hub's, as one file. It takes no lock and holds up no write. */
export async function backUp({ folder, file, force = false, clock }: BackupOptions): Promise<Backup> {
  if (realTarget(file).startsWith(realTarget(folder) + sep)) {
    const message = `${file} is inside the data folder, and would be lost with it. Choose another place.`
    throw new HerculesError('CANNOT_WRITE', message)
  }
  if (existsSync(file) && !force) {
    const message = `${file} already exists. Choose another name, or add --force to replace it.`
    throw new HerculesError('FILE_EXISTS', message)
  }
  const contents = await writeWholeFile(file, 0o600, draft =>
    readDatabase(folder, async (_, db) => {
      const about = { version: VERSION, madeAt: Math.round(clock.now()) }
      // VACUUM INTO reads in one transaction, so the copy shows the database at a single moment.
      db.prepare('VACUUM INTO ?').run(draft)
      const found = reading(folder, () => contentsOf(folder))
      await pack(draft, about, filesIn(folder, found.files))
      await checkSeal(draft, file)
      return found
    }),
  )
  const { size, mode } = statSync(file)
  return { ...contents, bytes: size, private: (mode & 0o077) === 0 }
}

function* filesIn(folder: string, paths: readonly string[]): Generator<SavedFile> {
  for (const path of paths) {
    const file = join(folder, path)
    if (reading(file, () => statSync(file).size) > LARGEST_FILE_MB * 1e6) {
      const problem = `${file} is over ${LARGEST_FILE_MB} MB, too large for a backup.`
      throw new HerculesError('FILE_TOO_LARGE', `${problem} Move it out of the data folder.`)
    }
    yield { path, data: reading(file, () => readFileSync(file)) }
  }
}

/** Reports a failure as one of reading `path`, so that the backup's destination is not blamed. */
function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    const fix = 'Try again, as the user that runs the agent or with sudo.'
    throw new HerculesError('BAD_DATA_FOLDER', `Cannot read all of ${path} (${codeOf(error)}). ${fix}`)
  }
}
