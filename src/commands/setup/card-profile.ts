/** The profile that `PROFILE` names, with the files beside it that it needs. */
import { readdirSync } from 'node:fs'
import { isAbsolute, join, relative, resolve } from 'node:path'
import { BUILT_IN_FOLDER, builtInFile, builtInProfiles } from '../../base/profile/built-in.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { besideFile, readChain } from '../../base/profile/extends.ts'
import { itemsOf, valueIn } from '../../base/profile/tree.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import { readTextFile } from '../../base/text-file.ts'
import type { Loaded } from '../../host/profile.ts'
import { moveSecrets } from './profile-secrets.ts'

const ENDINGS = ['', '.yaml', '.yml', '.txt', '.yaml.txt', '.yml.txt']
const MAX_BYTES = 512 * 1024

export interface CardFile {
  /** From the set-up file's folder. */
  readonly name: string
  /** With `${NAME}` in the place of each secret. */
  readonly text: string
  readonly variables: Readonly<Record<string, string>>
}

/** A built-in profile's name, or a file's path. */
export function findProfile(folder: string, typed: string): string {
  if (builtInFile(typed)) return typed.toLowerCase()
  const files = readdirSync(folder)
  const spellings = ENDINGS.map(ending => (typed.replace(/^\.[/\\]/, '') + ending).toLowerCase())
  const [found] = spellings.flatMap(name => files.filter(file => file.toLowerCase() === name))
  if (found) return join(folder, found)
  const choices = [...builtInProfiles(), ...files.filter(file => /^[^.].*\.ya?ml/i.test(file))]
  const near = nearest(typed, choices) ?? nearest(typed.replace(/\.ya?ml$/i, ''), choices)
  const fix = near ? `Did you mean ${near}?` : `Choose from: ${choices.join(', ')}.`
  throw new HerculesError(
    'PROFILE_NOT_FOUND',
    `This is neither a built-in profile nor a file beside this one. ${fix}`,
  )
}

/** The profile's own file first. None, for a built-in one. */
export async function cardFilesOf(
  folder: string,
  source: string,
  { resolved }: Loaded,
  env: Environment,
): Promise<CardFile[]> {
  const chain = (await readChain(source, env)).filter(({ at }) => !at.file.startsWith(BUILT_IN_FOLDER))
  const drivers = chain.flatMap(({ at, layers }) => {
    const list = valueIn(layers.flat(), 'drivers')
    return (list ? itemsOf(list) : []).flatMap(item =>
      item.kind === 'text' ? besideFile(at.file, item.text) : [],
    )
  })
  const read = (file: string): { name: string; text: string } => {
    const name = relative(folder, resolve(file))
    if (name.startsWith('..') || isAbsolute(name)) {
      throw new HerculesError(
        'NOT_ON_CARD',
        `The profile needs ${file}, which the Pi will not have. Put it beside this file.`,
      )
    }
    return { name, text: readTextFile(file, { maxBytes: MAX_BYTES }) }
  }
  return [
    ...chain
      .map(({ at }) => read(at.file))
      .map(({ name, text }) => ({ name, ...moveSecrets(text, resolved, env) })),
    ...drivers.map(file => ({ ...read(file), variables: {} })),
  ]
}
