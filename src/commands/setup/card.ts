/** The files that people edit on the boot partition, which is FAT. */
import {
  closeSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { readTextFile } from '../../base/text-file.ts'

export const SETUP_FILE = 'hercules-setup.txt'
export const STATUS_FILE = 'hercules-status.txt'

const MAX_BYTES = 64 * 1024
/** Windows hides the extension, so people type it again; TextEdit adds its own, and a second copy gets a number. */
const AS_SAVED = /^hercules[-_ ]?setup( ?\(\d+\)| \d+)?(\.txt|\.rtf)*$/i

export function setupFilesIn(folder: string): string[] {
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
