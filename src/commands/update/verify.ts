import { createHash } from 'node:crypto'
import { createReadStream, existsSync, statSync } from 'node:fs'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { readTextFile } from '../../base/text-file.ts'
import { PACKAGE, parseControl, unmetDependencies } from './dpkg.ts'
import type { Machine } from './machine.ts'

export interface Verified {
  readonly file: string
  readonly version: string
  readonly sha256: string
  /** The size of the package file plus that of its unpacked contents. */
  readonly bytes: number
}

/** Checks that `file` is undamaged and can be installed here. It cannot check who made the file. */
export async function verifyPackage(machine: Machine, file: string, checksum?: string): Promise<Verified> {
  const sha256 = await sha256Of(file)
  if (checksum !== undefined && checksum.toLowerCase() !== sha256) {
    throw refused(`${file} does not match its checksum. Copy or download it again.`)
  }
  const read = (action: string): Promise<string> =>
    machine.run('dpkg-deb', action, file).catch((error: unknown) => {
      throw refused(`${file} is damaged, or is not a Debian package. Copy it again.\n${messageOf(error)}`)
    })
  const control = parseControl(await read('--field'))
  const [name, architecture] = [control.get('Package'), control.get('Architecture')]
  if (name !== PACKAGE) throw refused(`${file} is the package ${name}. Give a ${PACKAGE} package.`)
  const ours = (await machine.run('dpkg', '--print-architecture')).trim()
  if (architecture !== ours && architecture !== 'all') {
    throw refused(`${file} is for ${architecture}. Give the package for ${ours}.`)
  }
  // Listing the contents decompresses the whole archive, so it also finds damage.
  const sizes = (await read('--contents')).split('\n').map(row => Number(row.split(/\s+/)[2]) || 0)
  const unmet = await unmetDependencies(machine, control)
  if (unmet.length > 0) throw refused(`${file} needs ${unmet.join(', ')}. Install that with apt first.`)
  const bytes = sizes.reduce((sum, size) => sum + size, statSync(file).size)
  return { file, version: control.get('Version') ?? '', sha256, bytes }
}

/** The checksum in FILE.sha256, if there is such a file. */
export function checksumBeside(file: string): string | undefined {
  if (!existsSync(`${file}.sha256`)) return undefined
  const text = readTextFile(`${file}.sha256`, { maxBytes: 64 * 1024 })
  const checksum = /\b[\da-f]{64}\b/i.exec(text)?.[0]
  if (!checksum) throw refused(`${file}.sha256 holds no SHA-256 checksum. Copy it again.`)
  return checksum
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256')
  try {
    if (!statSync(file).isFile()) throw new Error('not a file')
    for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer)
  } catch (error) {
    throw refused(`Cannot read ${file} (${codeOf(error) ?? messageOf(error)}). Give the path of a .deb file.`)
  }
  return hash.digest('hex')
}

export function refused(message: string): HerculesError {
  return new HerculesError('BAD_PACKAGE', message)
}
