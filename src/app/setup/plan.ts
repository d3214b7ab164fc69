/** Reads a set-up file and its profile, and finds all that is wrong with them. It changes nothing. */
import { basename, dirname, sep } from 'node:path'
import { providersFrom } from '../../llm/config.ts'
import { builtInFile } from '../../profile/built-in.ts'
import type { Environment } from '../../profile/environment.ts'
import { ProfileError } from '../../profile/problems.ts'
import { HerculesError } from '../../runtime/errors.ts'
import { storedVariables } from '../../system/setup/credentials.ts'
import { SAVED } from '../../system/setup/lines.ts'
import type { Machine } from '../../system/setup/machine.ts'
import { type Applied, readApplied, type Role, ROLES } from '../../system/setup/record.ts'
import type { Settings, SetupFile } from '../../system/setup/setup-file.ts'
import { KEYS, OPEN, setsTheMachine } from '../../system/setup/values.ts'
import { networkFor, storedNetwork } from '../../system/setup/wifi.ts'
import { loadAgentProfile, type Loaded } from '../profile.ts'
import { type CardFile, cardFilesOf, findProfile } from './card-profile.ts'
import { MOVED_SECRET } from './profile-secrets.ts'

const TYPE_AGAIN = `${SAVED} stands for a value that another Pi has stored. Type it again for this one.`

export interface Plan {
  readonly file: SetupFile
  readonly applied: Applied
  /** The variables to store, spelled as the profile spells them. */
  readonly variables: Readonly<Record<string, string>>
  /** What `PROFILE` names, if it does and it can be loaded. */
  readonly chosen?: Chosen | undefined
}

export interface Chosen {
  readonly source: string
  readonly role: Role
  readonly loaded: Loaded
  readonly files: readonly CardFile[]
}

/** Problems and notes gather in `file`. Without a machine, whatever a Pi may have stored is taken on trust. */
export async function planSetup(file: SetupFile, machine: Machine | undefined): Promise<Plan> {
  const applied = readApplied(machine)
  const stored = storedVariables(machine)
  const given = Object.entries(file.settings).filter(([key]) => !setsTheMachine(key))
  const fresh = Object.fromEntries(given.filter(([, value]) => value !== SAVED))
  const kept = given.flatMap(([key, value]) => (value === SAVED ? key : []))
  const storedKeys = Object.keys(stored).map(name => name.toUpperCase())
  for (const key of kept) if (machine && !storedKeys.includes(key)) file.refuse(key, TYPE_AGAIN)
  checkWifi(file, machine)

  const used = new Set<string>()
  const env = watched(fresh, stored, used)
  const isOnThePi = (name: string): boolean =>
    !machine && (kept.includes(name.toUpperCase()) || MOVED_SECRET.test(name))
  let chosen: Chosen | undefined
  let usesAreKnown = machine !== undefined || file.settings.PROFILE !== undefined
  try {
    const { PROFILE: typed } = file.settings
    if (typed !== undefined) chosen = await choose(dirname(file.path), typed, env)
    const loaded = chosen?.loaded ?? (await installedProfile(machine, applied.role, env))
    if (!kept.some(key => KEYS.includes(key) && isOnThePi(key) && !key.startsWith('HERCULES_')))
      providersFrom(loaded?.profile.llm, env)
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    usesAreKnown = error instanceof ProfileError && error.problems.every(({ code }) => code === 'ENV_UNSET')
    report(file, error, [...used].filter(isOnThePi))
  }
  file.refuseUnknownKeys(
    usesAreKnown ? [...[...used].map(name => name.toUpperCase()), ...storedKeys, ...kept] : undefined,
  )

  const names = new Set([...KEYS, ...used, ...Object.keys(stored)])
  const variables = [...names].flatMap(name => {
    const value = fresh[name.toUpperCase()]
    return value === undefined ? [] : [[name, value] as const]
  })
  return { file, applied, variables: Object.fromEntries(variables), chosen }
}

/** The profile that the service runs, or nothing if it is broken: that must not stand in the way of new Wi-Fi. */
export async function installedProfile(
  machine: Machine | undefined,
  role: Role,
  env: Environment,
): Promise<Loaded | undefined> {
  const { profile, builtIn } = ROLES[role]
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
  return { source, role, loaded, files: cardFilesOf(folder, source, loaded, env) }
}

/** The file's keys have no letter case, and only loading a profile tells which variables it asks for. */
function watched(fresh: Settings, stored: Settings, used: Set<string>): Environment {
  const get = (_: object, name: string): string | undefined => {
    used.add(name)
    return fresh[name.toUpperCase()] ?? (Object.hasOwn(stored, name) ? stored[name] : undefined)
  }
  return new Proxy({}, { get, getOwnPropertyDescriptor: () => ({ configurable: true }) })
}

function report(file: SetupFile, error: HerculesError, unseen: readonly string[]): void {
  if (error.code === 'BAD_ENVIRONMENT')
    return void file.problems.push(`${basename(file.path)}: ${error.message}`)
  if (!(error instanceof ProfileError)) return file.refuse('PROFILE', error.message)
  const real = error.problems.filter(
    ({ code, message }) => code !== 'ENV_UNSET' || !unseen.some(name => message.includes(name)),
  )
  if (real.length === 0)
    return void file.notes.push(
      'The profile uses secrets that only the Pi has, so the Pi will finish checking it.',
    )
  file.problems.push(...new ProfileError(real).message.replaceAll(dirname(file.path) + sep, '').split('\n'))
}

function checkWifi(file: SetupFile, machine: Machine | undefined): void {
  const { WIFI_SSID: name, WIFI_PASSWORD: password, WIFI_COUNTRY: country } = file.settings
  const { ssid, psk } = networkFor(file.settings, storedNetwork(machine))
  const isSound = !file.problems.some(problem => problem.includes(' WIFI_'))
  if (!isSound || (password === SAVED && !machine)) return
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
