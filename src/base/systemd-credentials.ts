import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from './profile/environment.ts'
import { codeOf, HerculesError, messageOf } from './errors.ts'
import { decodeText } from './text-file.ts'

/** The units load a whole folder under the name `env`, which systemd puts before each file's name. */
const VARIABLE = /^(?:env_)?([A-Za-z_]\w*)$/

/**
 * Adds systemd's credentials as variables. The result is a copy, so no child process inherits them.
 * One that is not valid text is an error if it is `needed`, as all are by default, and is otherwise left out.
 */
export function withCredentials(env: Environment, needed?: readonly string[]): Environment {
  const folder = env.CREDENTIALS_DIRECTORY
  return folder ? { ...env, ...credentialsIn(folder, needed) } : env
}

export function credentialsIn(folder: string, needed?: readonly string[]): Environment {
  const variables: Record<string, string> = {}
  for (const [name, bytes] of filesIn(folder)) {
    try {
      variables[name] = decodeText(bytes, `The credential ${name}`).replace(/\r?\n$/, '')
    } catch (error) {
      if (!needed || needed.includes(name)) throw error
    }
  }
  return variables
}

function filesIn(folder: string): (readonly [name: string, bytes: Buffer])[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap(file => {
      const name = VARIABLE.exec(file.name)?.[1]
      return name === undefined || file.isDirectory()
        ? []
        : [[name, readFileSync(join(folder, file.name))] as const]
    })
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return []
    const message = `The credentials in ${folder} cannot be read (${messageOf(error)}).`
    throw new HerculesError('BAD_ENVIRONMENT', message)
  }
}
