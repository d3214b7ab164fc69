/** Finds the kept profile's outputs that are unsafe to run, by reading what it can of the refused files. */
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parseDocument } from 'yaml'
import { builtInFile } from '../../../base/profile/built-in.ts'
import { type Environment, substitute } from '../../../base/profile/environment.ts'
import { besideFile, type ReadFile, readProfileFile } from '../../../base/profile/extends.ts'
import { forParser, unshield } from '../../../base/profile/source-text.ts'
import { bareKey } from '../../../base/profile/tree.ts'
import { HerculesError } from '../../../base/errors.ts'
import { nearest } from '../../../base/nearest.ts'
import type { Sources } from './kept-copy.ts'
import type { Kept } from './load-kept.ts'
import { unlessItFails } from '../../../access/secrets.ts'

const YAML_OPTIONS = { schema: 'failsafe', merge: true, uniqueKeys: false, logLevel: 'silent' } as const
const ILLEGIBLE = '\ufffd'

/** Typed values by dotted path, in a normalised spelling: `devices.pump.activelow` is `yes`. */
type Statements = ReadonlyMap<string, string>

interface Typed {
  readonly statements: Statements
  readonly lines: readonly string[]
  /** Whether a device that is not in `statements` is surely not in the files. */
  readonly whole: boolean
}

export interface Refused {
  readonly profile: string
  readonly copy: Sources
  readonly env: Environment
  /** Reads a profile's file. It throws for one that is empty or cut off, which says nothing of the wiring. */
  readonly read: ReadFile
}

/** The ids of the outputs that may have been rewired, or that a rule which was left out may have protected. */
export function doubtedOutputs({ loaded, leftOut }: Kept, { profile, copy, env, read }: Refused): string[] {
  const readKept: ReadFile = file => copy.texts[resolve(file)] ?? readProfileFile(file)
  const before = typedIn(profile, readKept, { ...env, ...copy.variables })
  const now = typedIn(profile, file => legiblePart(file, read) ?? readKept(file), {
    ...copy.variables,
    ...env,
  })
  const changed = (path: string): boolean =>
    !isDeepStrictEqual(under(path, before.statements), under(path, now.statements))
  const newLines = now.lines.filter(line => !before.lines.includes(line)).map(bareKey)
  const lostRules = leftOut.filter(path => path.startsWith('rules'))
  const wordsOfLostRules = lostRules.flatMap(path =>
    under(bareKey(path), before.statements).flatMap(([, text]) => text.toLowerCase().split(/[^\p{L}\d_-]+/u)),
  )

  const doubted = loaded.profile.outputs.filter(({ id, driver, options }) => {
    const device = `devices.${bareKey(id)}`
    const keys = ['driver', 'safe', ...Object.keys(loaded.drivers.get(driver)?.options ?? {})].map(bareKey)
    const pinTaken = [...now.statements].some(
      ([path, text]) =>
        /^devices\..+\.gpio$/.test(path) && changed(path) && /\d+/.exec(text)?.[0] === String(options.gpio),
    )
    if (pinTaken || wordsOfLostRules.includes(id) || changed('board.chip')) return true
    const isStated =
      now.statements.has(`${device}.driver`) || under(device, now.statements).some(([path]) => changed(path))
    if (isStated || now.whole) return keys.some(key => changed(`${device}.${key}`))
    // The error hides this device's entry, so any newly typed wiring line may belong to it.
    return newLines.some(line => keys.some(key => line.includes(`${key}:`)))
  })
  return doubted.map(({ id }) => id)
}

/** Reads a file even if its encoding was refused, since wiring is ASCII. The result is only compared. */
function legiblePart(file: string, read: ReadFile): string | undefined {
  try {
    return read(file)
  } catch (error) {
    if (!(error instanceof HerculesError) || !['BAD_ENCODING', 'FILE_NOT_TEXT'].includes(error.code))
      return undefined
    const text = unlessItFails(() => readFileSync(file, 'utf8'))
      ?.replace(/\0{2,}/g, ILLEGIBLE)
      .replace(/[\0\r]/g, '')
    return text?.includes(':') ? text : undefined
  }
}

/** Collects a parent's statements, then the child's over them. `seen` stops a circle of `extends`. */
function typedIn(file: string, read: ReadFile, env: Environment, seen: readonly string[] = []): Typed {
  const text = unlessItFails(() => read(file)) ?? ''
  const document = parseDocument(forParser(text), YAML_OPTIONS)
  const statements = new Map(unlessItFails(() => flatten(document.toJS(), '', env)))
  const whole =
    text !== '' &&
    !text.includes(ILLEGIBLE) &&
    document.errors.length === 0 &&
    !hasMisspeltSection(statements)
  const own = { statements, lines: text.split('\n'), whole }
  const link = statements.get('extends')
  if (!link || seen.includes(file)) return own
  const parent = typedIn(builtInFile(link) ?? besideFile(file, link), read, env, [...seen, file])
  return {
    statements: new Map([...parent.statements, ...statements]),
    lines: [...parent.lines, ...own.lines],
    whole: whole && parent.whole,
  }
}

/** Whether `devices` or `extends` is misspelt, which would hide devices that are still there. */
function hasMisspeltSection(statements: Statements): boolean {
  const sections = [...statements.keys()].map(path => path.replace(/\..*/, ''))
  return sections.some(key => ['devices', 'extends'].some(meant => key !== meant && nearest(key, [meant])))
}

function flatten(value: unknown, path: string, env: Environment): [string, string][] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, inner]) =>
      flatten(inner, `${path}${path && '.'}${bareKey(key)}`, env),
    )
  const text = typeof value === 'string' ? unshield(value) : ''
  const node = substitute({ kind: 'text', text, at: { file: '', line: 1, column: 1 } }, env)
  return [[path, node.kind === 'text' ? node.text : text]]
}

function under(path: string, statements: Statements): [string, string][] {
  return [...statements].filter(([key]) => key === path || key.startsWith(`${path}.`))
}
