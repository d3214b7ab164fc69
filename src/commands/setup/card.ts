/** The files that people edit on the boot partition, which is FAT. */
import {
  closeSync,
  existsSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { readTextFile } from '../../base/text-file.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Applied, digestOf } from './record.ts'
import { SetupFile } from './setup-file.ts'

export const SETUP_FILE = 'hercules-setup.txt'
export const STATUS_FILE = 'hercules-status.txt'

const MAX_BYTES = 64 * 1024
/** Accepts names as people save them: a doubled extension on Windows, TextEdit's .rtf, a numbered copy. */
const AS_SAVED = /^hercules[-_ ]?setup( ?\(\d+\)| \d+)?(\.txt|\.rtf)*$/i

/**
 * `given` is a file, or a folder to look in. The usual name also stands for its folder, since the file that was
 * filled in may lie beside the untouched template under a name that only looks the same.
 */
export function findSetupFile(given: string, { files: applied }: Applied): SetupFile {
  const path = resolve(given)
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  const folder = isFolder ? path : dirname(path)
  if (!isFolder && (basename(path).toLowerCase() !== SETUP_FILE || !existsSync(folder)))
    return openSetupFile(path)
  const files = setupFilesIn(folder).map(openSetupFile)
  const digests = new Map(applied)
  const isNew = (file: SetupFile): boolean => digests.get(basename(file.path)) !== digestOf(file.text)
  const [first, ...rivals] = files.filter(file => !file.isBlank && isNew(file))
  if (first && rivals.length > 0) {
    const names = [first, ...rivals].map(file => basename(file.path)).join(' and ')
    first.problems.push(`${names} are each filled in. Keep one, and delete the rest.`)
  }
  if (first && basename(first.path).toLowerCase() !== SETUP_FILE) {
    first.notes.push(`The settings come from ${basename(first.path)}.`)
  }
  const latest = files.find(file => basename(file.path) === applied.at(-1)?.[0])
  return (
    first ??
    latest ??
    files[0] ??
    (isFolder ? new SetupFile(join(folder, SETUP_FILE), '') : openSetupFile(path))
  )
}

/** Opens a set-up file. If it cannot be read, the result lists that as its only problem. */
export function openSetupFile(path: string): SetupFile {
  try {
    return new SetupFile(path, readSetupText(path))
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    const file = new SetupFile(path, '')
    file.problems.push(error.message)
    return file
  }
}

function setupFilesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter(name => AS_SAVED.test(name))
    .sort()
    .map(name => join(folder, name))
}

export function readSetupText(path: string): string {
  return readTextFile(path, { maxBytes: MAX_BYTES })
}

/**
 * Writes over a file's own bytes, in UTF-8 and with the line ends that it had. A new file under the old name
 * would leave the old text in free clusters, and would need room that a full partition lacks.
 */
export function overwrite(path: string, text: string): void {
  const old = readFileSync(path)
  const bytes = Buffer.from(old.includes('\r') ? text.replaceAll('\n', '\r\n') : text)
  const fd = openSync(path, 'r+')
  try {
    // Blank lines cover the rest, so the file reads the same if the power fails before it is cut to size.
    writeFileSync(fd, Buffer.concat([bytes, Buffer.alloc(Math.max(0, old.length - bytes.length), '\n')]))
    fsyncSync(fd)
    ftruncateSync(fd, bytes.length)
    fsyncSync(fd)
  } finally {
    closeSync(fd)
  }
}
