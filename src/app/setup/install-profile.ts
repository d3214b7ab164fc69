/** The service's profile: a few lines that extend the chosen one, which the owner may go on to edit on the Pi. */
import { readdirSync } from 'node:fs'
import { parseDocument, stringify } from 'yaml'
import { BUILT_IN_FOLDER } from '../../profile/built-in.ts'
import type { Environment } from '../../profile/environment.ts'
import { readChain } from '../../profile/extends.ts'
import { valueIn } from '../../profile/tree.ts'
import type { Machine } from '../../system/setup/machine.ts'
import { digestOf, type Role, ROLES } from '../../system/setup/record.ts'
import type { Settings } from '../../system/setup/setup-file.ts'
import { loadAgentProfile } from '../profile.ts'
import type { Chosen } from './plan.ts'

const COPIES = '/etc/hercules-edge/profiles'
const HEADING =
  '# Written from hercules-setup.txt. Your additions stay until PROFILE, or the file that it names, changes.\n'
const FOLLOWERS = [
  ['name', 'HOSTNAME'],
  ['timezone', 'TIMEZONE'],
] as const

/** What the installed profile extends. Each version of the card's files gets a folder, so one rename swaps them all. */
export function parentOf({ source, files }: Chosen): string {
  return files[0] ? `./profiles/${versionOf(files)}/${files[0].name}` : source
}

function versionOf(files: Chosen['files']): string {
  return digestOf(JSON.stringify(files.map(({ name, text }) => [name, text])))
}

export async function installProfile(machine: Machine, chosen: Chosen, env: Environment): Promise<void> {
  const { profile } = ROLES[chosen.role]
  const copies = chosen.files.map(({ name, text }) => ({
    path: `${COPIES}/${versionOf(chosen.files)}/${name}`,
    text,
  }))
  for (const { path, text } of copies) machine.write(path, text)
  // A driver may import a file that was not copied.
  if (copies[0]) await loadAgentProfile(machine.path(copies[0].path), env)
  const [old, text] = [machine.read(profile), HEADING + stringify({ extends: parentOf(chosen) })]
  if (old !== undefined && old !== text) machine.write(`${profile}.previous`, old, 0o600)
  machine.write(profile, text)
  dropUnusedCopies(machine)
}

function dropUnusedCopies(machine: Machine): void {
  const profiles = Object.values(ROLES).flatMap(({ profile }) => [profile, `${profile}.previous`])
  const texts = profiles.map(profile => machine.read(profile)).join()
  for (const name of machine.has(COPIES) ? readdirSync(machine.path(COPIES)) : []) {
    if (/^[\da-f]{12}$/.test(name) && !texts.includes(name)) machine.remove(`${COPIES}/${name}`)
  }
}

/** The agent takes the machine's name and zone, unless a profile of the owner's gives it others. */
export async function nameAgent(
  machine: Machine,
  role: Role,
  { now, before }: Readonly<Record<'now' | 'before', Settings>>,
  env: Environment,
): Promise<void> {
  if (FOLLOWERS.every(([, setting]) => now[setting] === undefined)) return
  const { profile, builtIn } = ROLES[role]
  if (!machine.has(profile)) machine.write(profile, HEADING + stringify({ extends: builtIn }))
  const { agent } = (await loadAgentProfile(machine.path(profile), env)).profile
  const chain = readChain(machine.path(profile), env)
  const givenBy = (key: string): string | undefined =>
    chain.find(({ layers }) => {
      const section = valueIn(layers.flat(), 'agent')
      return section?.kind === 'map' && valueIn(section.layers.flat(), key)
    })?.at.file
  const document = parseDocument(machine.read(profile) ?? '')
  if (document.errors.length > 0) return
  for (const [key, setting] of FOLLOWERS) {
    const file = givenBy(key)
    const isOurs = file === machine.path(profile) && agent[key] === before[setting]
    const isBuiltIn = file?.startsWith(BUILT_IN_FOLDER)
    if (now[setting] === undefined || !(file === undefined || isBuiltIn || isOurs)) continue
    if (!document.get('agent')) document.set('agent', document.createNode({}))
    document.setIn(['agent', key], now[setting])
    // People will still say "in the greenhouse".
    if (key === 'name' && isBuiltIn) document.setIn(['agent', 'names'], [agent.name, ...(agent.names ?? [])])
  }
  machine.write(profile, document.toString())
}
