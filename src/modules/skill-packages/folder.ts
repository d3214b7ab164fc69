/** Reads a package's editable folder. Other files in it, such as an editor's backups, are ignored. */
import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { readTextFile } from '../../base/text-file.ts'
import { FILE_NAMES, type Files, MAX_BUNDLE_BYTES } from './bundle.ts'
import { problems } from './problem-texts.ts'

/** A file may be larger than its text in a bundle, since it may use UTF-16 and CRLF. */
const MAX_FILE_BYTES = 3 * MAX_BUNDLE_BYTES

export function readFolder(folder: string): Files {
  const present = namesIn(folder)
  const found = FILE_NAMES.flatMap(file => {
    const spelled = (name: string): string[] => present.filter(it => it.toLowerCase() === name.toLowerCase())
    const [name, twin] = spelled(file)
    const [misnamed] = spelled(`${file}.txt`)
    if (name && twin) throw new HerculesError('BAD_SKILL', problems.twins({ name, twin }))
    if (name)
      return [[file, readTextFile(notLink(join(folder, name)), { maxBytes: MAX_FILE_BYTES })] as const]
    if (misnamed) throw new HerculesError('BAD_SKILL', problems.addedTxt({ misnamed, file }))
    return []
  })
  return Object.fromEntries(found)
}

/** Returns a string that changes whenever the package's files do, without reading them. */
export function signatureOf(folder: string): string {
  try {
    const stamps = namesIn(folder)
      .filter(name => FILE_NAMES.some(file => name.toLowerCase().startsWith(file.toLowerCase())))
      .map(name => {
        const { ino, size, ctimeMs } = lstatSync(join(folder, name))
        return [name, ino, size, ctimeMs]
      })
    return JSON.stringify(stamps)
  } catch (error) {
    return messageOf(error)
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(notLink(folder))
  } catch (error) {
    if (error instanceof HerculesError) throw error
    throw new HerculesError(
      'BAD_SKILL',
      problems.unreadable({ folder, cause: codeOf(error) ?? messageOf(error) }),
    )
  }
}

/** Refuses a symbolic link, which could bring the owner's key into a prompt or a bundle. */
function notLink(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  throw new HerculesError('BAD_SKILL', problems.link({ path }))
}
