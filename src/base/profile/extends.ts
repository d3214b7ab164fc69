/** Finds a profile and the ones it extends. */
import { existsSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { HerculesError } from '../errors.ts'
import { nearest } from '../nearest.ts'
import { readTextFile } from '../text-file.ts'
import { builtInFile, builtInProfiles } from './built-in.ts'
import type { Environment } from './environment.ts'
import { parseAside } from './parse-aside.ts'
import { fatal, faultIn } from './problems.ts'
import { type Fault, type MapNode, type Node, valueIn } from './tree.ts'
import { texts } from './texts.ts'

const MAX_BYTES = 256 * 1024
const MAX_CHAIN = 16

/** Resolves a path from a profile against that profile's folder. It may have Windows backslashes. */
export function besideFile(file: string, path: string): string {
  const written = path.trim().replaceAll('\\', '/')
  return isAbsolute(written) ? written : join(dirname(file), written)
}

/** Gives a file's text, or throws a `HerculesError`. */
export type ReadFile = (file: string) => string

type Refuse = (fault: Fault) => Error

export const readProfileFile: ReadFile = file => readTextFile(file, { maxBytes: MAX_BYTES })

/** Reads the profile and its ancestors. A broken `extends` ends the check, as the rest would mislead. */
export async function readChain(
  nameOrPath: string,
  env: Environment,
  read = readProfileFile,
): Promise<MapNode[]> {
  const readProfile = (file: string, name: string, refuse: Refuse): Promise<MapNode> =>
    parseAside(readText(read, file, name, refuse), file, env)
  const first = builtInFile(nameOrPath) ?? nameOrPath
  const start = { file: first, line: 1, column: 1 }
  let profile = await readProfile(first, nameOrPath, fault => fatal(start, fault))
  const chain = [profile]
  for (let link = linkOf(profile); link; link = linkOf(profile)) {
    const { at } = link
    const refuse = (fault: Fault): Error => fatal(at, fault, 'extends')
    if (link.kind === 'broken') throw refuse(link)
    if (link.kind !== 'text') throw refuse({ code: 'BAD_VALUE', message: texts.oneParent })
    const parent = builtInFile(link.text) ?? besideFile(at.file, link.text)
    profile = await readProfile(parent, link.text, refuse)
    const fault = chainFault(chain, profile.at.file)
    if (fault) throw refuse(fault)
    chain.push(profile)
  }
  return chain
}

function linkOf({ layers }: MapNode): Node | undefined {
  // The misspelt `extend` is reported later but followed now, or all of the child would look wrong.
  const link = valueIn(layers.flat(), 'extends') ?? valueIn(layers.flat(), 'extend')
  return link?.kind === 'null' ? undefined : link
}

function readText(read: ReadFile, file: string, name: string, refuse: Refuse): string {
  try {
    return read(file)
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    throw refuse(error.code === 'FILE_NOT_FOUND' ? notFound(file, name) : faultIn(error))
  }
}

function notFound(file: string, name: string): Fault {
  const builtIn = builtInProfiles()
  const ending = ['.yaml', '.yml', '.txt'].find(candidate => existsSync(file + candidate))
  const near = ending ? name + ending : nearest(name.replace(/\.ya?ml$/, ''), builtIn)
  const fix = near ? texts.near({ near }) : texts.checkPath({ choices: builtIn.join(', ') })
  return { code: 'PROFILE_NOT_FOUND', message: texts.noProfile({ file, fix }) }
}

function chainFault(chain: readonly MapNode[], next: string): Fault | undefined {
  const files = chain.map(({ at }) => at.file)
  // A profile can be read from a kept copy, so its file may no longer exist.
  const real = (file: string): string => (existsSync(file) ? realpathSync(file) : resolve(file))
  if (files.some(file => real(file) === real(next)))
    return { code: 'EXTENDS_CYCLE', message: texts.circle({ files: [...files, next].join(' → ') }) }
  if (files.length < MAX_CHAIN) return undefined
  return { code: 'TOO_COMPLEX', message: texts.longChain({ most: MAX_CHAIN }) }
}
