/** Finds the set-up file that its owner meant. */
import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { HerculesError } from '../../base/errors.ts'
import { readSetupText, SETUP_FILE, setupFilesIn } from './card.ts'
import { type Applied, digestOf } from './record.ts'
import { SetupFile } from './setup-file.ts'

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

/** A file that cannot be read has that as its one problem. */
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
