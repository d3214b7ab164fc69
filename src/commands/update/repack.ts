/** Makes a package of the installed version from dpkg's records, since apt and the image keep no copy. */
import { createHash } from 'node:crypto'
import {
  chmodSync,
  cpSync,
  existsSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { type Control, PACKAGE, query } from './dpkg.ts'
import type { Machine } from './machine.ts'

const STATUS_FIELDS = /^(Status|Conffiles|Config-Version|Triggers-\w+)$/

export async function installedBytes(machine: Machine): Promise<number> {
  const paths = await installedPaths(machine)
  return paths.reduce((sum, path) => sum + lstatSync(join(machine.root, path)).size, 0)
}

/** Leaves the files in `tree`, where they can be run, and the package in `file`. */
export async function repack(machine: Machine, control: Control, tree: string, file: string): Promise<void> {
  const { pristine, edited } = conffilesOf(machine, control)
  // Edited files are left out, or they would pass for the package's own and the next update replace them.
  const paths = (await installedPaths(machine)).filter(path => !edited.includes(path))
  const parents = new Set(paths.map(path => dirname(path)))
  for (const path of paths) copyEntry(join(machine.root, path), join(tree, path), parents.has(path))

  const records = join(tree, 'DEBIAN')
  mkdirSync(records)
  for (const name of linesOf(await query(machine, '--control-list', PACKAGE))) {
    if (name === 'conffiles') continue
    cpSync((await query(machine, '--control-path', PACKAGE, name)).trim(), join(records, name))
  }
  const fields = [...control].filter(([name]) => !STATUS_FIELDS.test(name))
  writeFileSync(join(records, 'control'), fields.map(([name, value]) => `${name}: ${value}\n`).join(''))
  writeFileSync(join(records, 'conffiles'), pristine.map(path => `${path}\n`).join(''))
  // The fastest gzip is used, because a Pi would spend minutes on xz.
  await machine.run('dpkg-deb', '-Zgzip', '-z1', '--build', tree, file)
}

/** A listed file may be absent: small images leave out documentation. */
async function installedPaths(machine: Machine): Promise<string[]> {
  return linesOf(await query(machine, '--listfiles', PACKAGE))
    .filter(path => path.startsWith('/') && lstatSync(join(machine.root, path), { throwIfNoEntry: false }))
    .sort()
}

function copyEntry(from: string, to: string, isParent: boolean): void {
  // A folder in the package, such as /lib, may be a link on this machine.
  const entry = isParent ? statSync(from) : lstatSync(from)
  if (entry.isDirectory()) mkdirSync(to, { recursive: true })
  else cpSync(from, to, { verbatimSymlinks: true, preserveTimestamps: true })
  lchownSync(to, entry.uid, entry.gid)
  if (!entry.isSymbolicLink()) chmodSync(to, entry.mode)
}

function conffilesOf({ root }: Machine, control: Control): { pristine: string[]; edited: string[] } {
  const [pristine, edited]: [string[], string[]] = [[], []]
  for (const [, path = '', md5, flags] of (control.get('Conffiles') ?? '').matchAll(/ (\/\S+) (\S+)(.*)/g)) {
    const file = join(root, path)
    const found = existsSync(file) && createHash('md5').update(readFileSync(file)).digest('hex')
    const kind = found === md5 && !flags ? pristine : edited
    kind.push(path)
  }
  return { pristine, edited }
}

function linesOf(text: string): string[] {
  return text.split('\n').filter(Boolean)
}
