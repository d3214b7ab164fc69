/** Opens files inside one folder. No link can lead out of it, even one that is swapped in meanwhile. */
import { constants, type Stats } from 'node:fs'
import { type FileHandle, lstat, open, realpath } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { isPlainPath, PATH_RULE } from './paths.ts'

const { O_RDONLY, O_DIRECTORY, O_NONBLOCK, O_NOCTTY, O_NOFOLLOW } = constants
/** This macOS flag refuses a link anywhere in a path. Node has no constant for it. */
const O_NOFOLLOW_ANY = 0x2000_0000
const NO_LINKS = process.platform === 'darwin' ? O_NOFOLLOW_ANY : O_NOFOLLOW

export interface OpenFolder {
  readonly handle: FileHandle
  /** Node has no `openat`, so on Linux this path leads to the open folder even after it is renamed. */
  readonly path: string
}

/** Lists the names from `root` to `path`. Links that stay inside are resolved; others fail when opened. */
export async function stepsTo(root: string, path: string): Promise<string[]> {
  if (!isPlainPath(path)) throw new HerculesError('BAD_PATH', `This tool cannot reach that. ${PATH_RULE}`)
  const real = relative(root, await realpath(join(root, path)).catch(() => root))
  return (isPlainPath(real) ? real : path).split('/')
}

/** Opens each folder from the one above it, and keeps the last open for `work`. */
export async function inFolder<T>(
  root: string,
  [step, ...rest]: readonly string[],
  work: (folder: OpenFolder) => Promise<T>,
): Promise<T> {
  const handle = await open(root, O_RDONLY | O_DIRECTORY | NO_LINKS)
  try {
    const path = process.platform === 'linux' ? `/proc/self/fd/${handle.fd}` : root
    return await (step === undefined ? work({ handle, path }) : inFolder(join(path, step), rest, work))
  } finally {
    await handle.close()
  }
}

/** Returns undefined if nothing is at the path. Throws if it is anything but an ordinary file. */
export async function lookAt(path: string): Promise<Stats | undefined> {
  try {
    return ordinary(await lstat(path))
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw error
  }
}

/** Checks the file before opening it, as opening can act on a device, and after, in case of a swap. */
export async function withFile<T>(
  path: string,
  flags: number,
  work: (file: FileHandle, stats: Stats) => Promise<T>,
): Promise<T> {
  await lookAt(path)
  const file = await open(path, flags | NO_LINKS | O_NONBLOCK | O_NOCTTY)
  try {
    return await work(file, ordinary(await file.stat()))
  } finally {
    await file.close()
  }
}

export function isOrdinary(stats: Stats): boolean {
  return stats.isFile() && stats.nlink === 1
}

function ordinary(stats: Stats): Stats {
  if (isOrdinary(stats)) return stats
  const refuse = (what: string): HerculesError =>
    new HerculesError('NOT_A_FILE', `That is ${what}. Name an ordinary file in the folder.`)
  if (stats.isSymbolicLink()) throw refuse('a link to something that this tool cannot reach')
  if (stats.isFile()) throw refuse('a hard link, whose other name may be outside the folder')
  throw refuse(stats.isDirectory() ? 'a folder' : 'a device, a pipe or a socket')
}
