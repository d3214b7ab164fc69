import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../profile/environment.ts'
import { codeOf, HerculesError, messageOf } from '../runtime/errors.ts'

/** The units load a whole folder under the name `env`, which systemd puts before each file's. */
const VARIABLE = /^(?:env_)?([A-Za-z_]\w*)$/

/** Adds systemd's credentials as variables. The result is a copy, so no child process inherits them. */
export function withCredentials(env: Environment): Environment {
  const folder = env.CREDENTIALS_DIRECTORY
  return folder ? { ...env, ...credentialsIn(folder) } : env
}

export function credentialsIn(folder: string): Environment {
  try {
    return Object.fromEntries(
      readdirSync(folder, { withFileTypes: true }).flatMap(file => {
        const name = VARIABLE.exec(file.name)?.[1]
        if (name === undefined || file.isDirectory()) return []
        return [[name, readFileSync(join(folder, file.name), 'utf8').replace(/\r?\n$/, '')]]
      }),
    )
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return {}
    throw new HerculesError(
      'BAD_ENVIRONMENT',
      `The credentials in ${folder} cannot be read (${messageOf(error)}).`,
    )
  }
}
