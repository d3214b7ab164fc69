/** The profiles that ship with the package. */
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../package.ts'

export const BUILT_IN_FOLDER = packagePath('device-profiles/')

export function builtInProfiles(): string[] {
  const files = existsSync(BUILT_IN_FOLDER) ? readdirSync(BUILT_IN_FOLDER) : []
  return files.flatMap(file => /^(.+)\.yaml$/.exec(file)?.[1] ?? []).sort()
}

export function builtInFile(name: string): string | undefined {
  const found = builtInProfiles().find(builtIn => builtIn === name.trim().toLowerCase())
  return found && join(BUILT_IN_FOLDER, `${found}.yaml`)
}
