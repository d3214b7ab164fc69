/** The profile that `PROFILE` names, with the files beside it that it needs. */
import { readdirSync } from 'node:fs'
import { isAbsolute, join, relative, resolve } from 'node:path'
import { BUILT_IN_FOLDER, builtInFile, builtInProfiles } from '../../base/profile/built-in.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { besideFile, readChain } from '../../base/profile/extends.ts'
import { bareKey, itemsOf, valueIn } from '../../base/profile/tree.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import { readTextFile } from '../../base/text-file.ts'
import type { Loaded } from '../../host/profile.ts'
import { randomBytes } from 'node:crypto'
import { isAlias, isPair, isScalar, parseDocument, type Scalar, visit } from 'yaml'
import { MASK, maskAddresses } from '../../base/profile/secrets.ts'
import { forParser, unshield } from '../../base/profile/source-text.ts'

const ENDINGS = ['', '.yaml', '.yml', '.txt', '.yaml.txt', '.yml.txt']
const MAX_BYTES = 512 * 1024
export const MOVED_SECRET = /^SAVED_[\dA-F]{8}$/

export interface CardFile {
  /** The file's path, relative to the set-up file's folder. */
  readonly name: string
  /** The file's text, with `${NAME}` in the place of each secret. */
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

/** Lists the profile's files, its own first. A built-in profile has none. */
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

/**
 * Moves the secrets that are written out in a profile into variables, so that its file can stay on the card.
 * `resolved` is the profile as `check` shows it, which masks each key that holds a secret. One that is among the
 * `stored` keeps its name, so a card that could not be rewritten gives the same text at each boot.
 */
function moveSecrets(
  text: string,
  resolved: unknown,
  stored: Environment,
): { text: string; variables: Record<string, string> } {
  const masked = new Set(maskedKeys(resolved))
  let source = forParser(text)
  const document = parseDocument(source, { schema: 'failsafe', uniqueKeys: false })
  const secrets = new Set<Scalar>()
  visit(document, {
    Node(place, node, path) {
      const scalar = isAlias(node) ? node.resolve(document) : node
      const key = path.findLast(isPair)?.key
      if (place === 'key' || !isScalar(scalar) || !isScalar(key)) return
      const value = unshield(String(scalar.value))
      const isSecret = masked.has(bareKey(String(key.value))) || maskAddresses(value) !== value
      if (isSecret && !/^(|~|null)$|\$\{/i.test(value.replaceAll('$$', '$ '))) secrets.add(scalar)
    },
  })
  const variables: Record<string, string> = {}
  for (const { range, value } of [...secrets].sort((a, b) => (b.range?.[0] ?? 0) - (a.range?.[0] ?? 0))) {
    const [start = 0, end = 0] = range ?? []
    const secret = unshield(String(value)).replaceAll('$$', '$').trim()
    const known = Object.keys(stored).find(name => MOVED_SECRET.test(name) && stored[name] === secret)
    const name = known ?? `SAVED_${randomBytes(4).toString('hex').toUpperCase()}`
    variables[name] = secret
    const written = source.slice(start, end).trimEnd()
    source = `${source.slice(0, start)}"\${${name}}"${source.slice(start + written.length)}`
  }
  return { text: secrets.size > 0 ? unshield(source) : text, variables }
}

function maskedKeys(value: unknown, key = ''): string[] {
  if (typeof value !== 'object' || value === null) return value === MASK ? [bareKey(key)] : []
  return Object.entries(value).flatMap(([inner, item]) =>
    maskedKeys(item, Array.isArray(value) ? key : inner),
  )
}
