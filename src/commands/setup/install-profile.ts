/** The service's profile: a few lines that extend the chosen one, which the owner may go on to edit on the Pi. */
import { readdirSync, readFileSync } from 'node:fs'
import { parseDocument, stringify } from 'yaml'
import { BUILT_IN_FOLDER } from '../../base/profile/built-in.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { readChain, readProfileFile } from '../../base/profile/extends.ts'
import type { AgentConfig } from '../../base/profile/profile.ts'
import { valueIn } from '../../base/profile/tree.ts'
import { writeWhole } from '../../base/files.ts'
import { storedVariables, storeVariable } from './variables.ts'
import type { TargetPi } from './machine.ts'
import { type Applied, digestOf } from './record.ts'
import { loadAgentProfile } from '../load-profile.ts'
import type { Chosen } from './plan.ts'
import { type Role, SERVICES } from '../../cli/installed.ts'

const COPIES = '/etc/hercules-edge/profiles'
const HEADING =
  '# Written from hercules-setup.txt. Your additions stay until PROFILE, or the file that it names, changes.\n'

/** Returns what the installed profile extends. Each version has a folder, so one rename swaps all files. */
export function parentOf({ source, files }: Chosen): string {
  return files[0] ? `./profiles/${versionOf(files)}/${files[0].name}` : source
}

function versionOf(files: Chosen['files']): string {
  return digestOf(JSON.stringify(files.map(({ name, text }) => [name, text])))
}

export async function installProfile(machine: TargetPi, chosen: Chosen): Promise<void> {
  for (const [name, value] of chosen.files.flatMap(({ variables }) => Object.entries(variables))) {
    storeVariable(machine, name, value)
  }
  const { profile } = SERVICES[chosen.role]
  const copies = chosen.files.map(({ name, text }) => ({
    path: `${COPIES}/${versionOf(chosen.files)}/${name}`,
    text,
  }))
  for (const { path, text } of copies) machine.write(path, text)
  // The copy is loaded as a test, since a driver may import a file that was not copied.
  if (copies[0]) await loadAgentProfile(machine.path(copies[0].path), storedVariables(machine))
  const [old, text] = [machine.read(profile), HEADING + stringify({ extends: parentOf(chosen) })]
  if (old !== undefined && old !== text)
    writeWhole(machine.path(`${profile}.previous`), readFileSync(machine.path(profile)))
  machine.write(profile, text)
  dropUnusedCopies(machine)
}

function dropUnusedCopies(machine: TargetPi): void {
  const profiles = Object.values(SERVICES).flatMap(({ profile }) => [profile, `${profile}.previous`])
  const texts = profiles.map(profile => machine.read(profile)).join()
  for (const name of machine.has(COPIES) ? readdirSync(machine.path(COPIES)) : []) {
    if (/^[\da-f]{12}$/.test(name) && !texts.includes(name)) machine.remove(`${COPIES}/${name}`)
  }
}

export function enableOnly(machine: TargetPi, role: Role): void {
  const other = SERVICES[role === 'hub' ? 'agent' : 'hub'].unit
  machine.run('systemctl', 'enable', '--no-reload', SERVICES[role].unit)
  machine.run('systemctl', 'disable', '--no-reload', other)
  machine.run('sync')
  machine.tryToRun('systemctl', '--no-block', 'stop', other)
}

interface Naming {
  readonly agent: AgentConfig
  readonly wanted: Applied['named']
  /** The values that an earlier run wrote, which may be replaced since the owner did not choose them. */
  readonly named: Applied['named']
}

/** Sets the agent's name, zone and language, unless the owner's profile gives others. Returns notes. */
export async function nameAgent(
  machine: TargetPi,
  role: Role,
  { agent, wanted, named }: Naming,
  env: Environment,
): Promise<string[]> {
  const { profile, builtIn } = SERVICES[role]
  const keys = (['name', 'timezone', 'language'] as const).filter(key => wanted[key] !== undefined)
  if (keys.length === 0) return []
  if (!machine.has(profile)) machine.write(profile, HEADING + stringify({ extends: builtIn }))
  const chain = await readChain(machine.path(profile), env)
  const sourceOf = (key: string): string | undefined =>
    chain.find(({ layers }) => {
      const section = valueIn(layers.flat(), 'agent')
      return section?.kind === 'map' && valueIn(section.layers.flat(), key)
    })?.at.file
  const document = parseDocument(readProfileFile(machine.path(profile)))
  const notes: string[] = []
  for (const key of keys) {
    const source = sourceOf(key)
    const isBuiltIn = source?.startsWith(BUILT_IN_FOLDER)
    const isOurs = source === machine.path(profile) && agent[key] === named[key]
    if (source !== undefined && agent[key] === wanted[key]) continue
    if (document.errors.length > 0 || !(source === undefined || isBuiltIn || isOurs)) {
      notes.push(`The agent keeps the ${key} that its profile gives it: ${agent[key]}.`)
      continue
    }
    if (!document.get('agent')) document.set('agent', document.createNode({}))
    document.setIn(['agent', key], wanted[key])
    // The built-in name is kept as an alias, since people will still say "in the greenhouse".
    if (key === 'name' && isBuiltIn) document.setIn(['agent', 'names'], [agent.name, ...(agent.names ?? [])])
    machine.write(profile, document.toString())
  }
  return notes
}
