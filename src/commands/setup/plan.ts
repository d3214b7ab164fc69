/** Reads a set-up file and its profile, and finds all that is wrong with them. It changes nothing. */
import { basename, dirname, sep } from 'node:path'
import { providersFrom } from '../../assistant/models/config.ts'
import { builtInFile } from '../../base/profile/built-in.ts'
import type { Environment } from '../../base/profile/environment.ts'
import { ProfileError } from '../../base/profile/problems.ts'
import { HerculesError } from '../../base/errors.ts'
import { SAVED } from './lines.ts'
import type { TargetPi } from './machine.ts'
import { readApplied } from './record.ts'
import type { SetupFile } from './setup-file.ts'
import { OPEN } from './values.ts'
import { networkFor, storedNetwork } from './wifi.ts'
import { loadAgentProfile } from '../load-profile.ts'
import type { Loaded } from '../../host/profile.ts'
import { type CardFile, cardFilesOf, findProfile } from './card-profile.ts'
import { Variables } from './variables.ts'
import { type Role, SERVICES } from '../../cli/installed.ts'

const TYPE_AGAIN = `${SAVED} stands for a value that another Pi has stored. Type it again for this one.`

export interface SetupPlan {
  readonly file: SetupFile
  /** The variables to store, spelled as the profile spells them. */
  readonly variables: Readonly<Record<string, string>>
  /** The profile that `PROFILE` names, if it names one that can be loaded. */
  readonly chosen?: Chosen | undefined
}

export interface Chosen {
  readonly source: string
  readonly role: Role
  readonly loaded: Loaded
  readonly files: readonly CardFile[]
}

/** Adds problems and notes to `file`. Without a machine, values marked as saved are assumed to exist. */
export async function planSetup(file: SetupFile, machine: TargetPi | undefined): Promise<SetupPlan> {
  const variables = new Variables(file, machine)
  for (const key of variables.lost) file.refuse(key, TYPE_AGAIN)
  checkWifi(file, machine)

  const { env } = variables
  const { PROFILE: typed } = file.settings
  let chosen: Chosen | undefined
  let usesAreKnown = machine !== undefined || typed !== undefined
  try {
    if (typed !== undefined) chosen = await choose(dirname(file.path), typed, env)
    const loaded = chosen?.loaded ?? (await installedProfile(machine, readApplied(machine).role, env))
    // Checks that a model's variables are complete, unless a refused line would make one look missing.
    if (file.problems.length === 0) providersFrom(loaded?.profile.llm, env)
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    usesAreKnown &&= error instanceof ProfileError && error.problems.every(({ code }) => code === 'ENV_UNSET')
    report(file, error, variables.unseen)
  }
  file.refuseUnknownKeys(usesAreKnown ? variables.keys : undefined)
  return { file, variables: variables.toStore, chosen }
}

/** Loads the service's profile. A broken one gives undefined, so that it cannot block a Wi-Fi change. */
export async function installedProfile(
  machine: TargetPi | undefined,
  role: Role,
  env: Environment,
): Promise<Loaded | undefined> {
  const { profile, builtIn } = SERVICES[role]
  try {
    return await loadAgentProfile(machine?.has(profile) ? machine.path(profile) : builtIn, env)
  } catch (error) {
    if (error instanceof HerculesError) return undefined
    throw error
  }
}

async function choose(folder: string, typed: string, env: Environment): Promise<Chosen> {
  const source = findProfile(folder, typed)
  const loaded = await loadAgentProfile(source, env)
  const role = loaded.files.some(path => path === builtInFile('hub')) ? 'hub' : 'agent'
  if (role === 'hub' && loaded.profile.sensors.length + loaded.profile.outputs.length > 0) {
    throw new HerculesError(
      'INVALID_PROFILE',
      `${basename(source)} extends hub, and a hub drives no devices. Remove them.`,
    )
  }
  return { source, role, loaded, files: await cardFilesOf(folder, source, loaded, env) }
}

function report(file: SetupFile, error: HerculesError, unseen: readonly string[]): void {
  const isExcused = (message: string): boolean => unseen.some(name => message.includes(name))
  if (error instanceof ProfileError) {
    const real = error.problems.filter(({ code, message }) => code !== 'ENV_UNSET' || !isExcused(message))
    const { message } = new ProfileError(real)
    if (real.length > 0) file.problems.push(...message.replaceAll(dirname(file.path) + sep, '').split('\n'))
    else file.notes.push('The profile uses secrets that only the Pi has, so the Pi will finish checking it.')
  } else if (error.code !== 'BAD_ENVIRONMENT') {
    file.refuse('PROFILE', error.message)
  } else if (!isExcused(error.message)) {
    file.problems.push(`${basename(file.path)}: ${error.message}`)
  }
}

function checkWifi(file: SetupFile, machine: TargetPi | undefined): void {
  const { WIFI_SSID: name, WIFI_PASSWORD: password, WIFI_COUNTRY: country } = file.settings
  const { ssid, psk } = networkFor(file.settings, storedNetwork(machine))
  if (file.problems.length > 0 || (password === SAVED && !machine)) return
  // The owner may have changed or deleted the connection on the Pi, and this file asks for nothing new.
  if (password === SAVED && name === readApplied(machine).settings.WIFI_SSID && name !== undefined) return
  if (password === SAVED && psk === undefined) file.refuse('WIFI_PASSWORD', TYPE_AGAIN)
  else if (password !== undefined && password !== OPEN && ssid === undefined) {
    file.refuse('WIFI_PASSWORD', "It needs the network's name. Fill in WIFI_SSID.")
  }
  if (name === undefined) return
  if (password === undefined && psk === undefined)
    file.notes.push('WIFI_PASSWORD is blank, so the network is taken to be open.')
  if (country === undefined)
    file.notes.push('WIFI_COUNTRY is blank. Without a country, the Pi may not see every channel.')
}
