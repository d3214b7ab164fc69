import { existsSync } from 'node:fs'
import type { Host } from '../../hardware/board/linux/host.ts'
import { providersFrom } from '../../assistant/models/config.ts'
import { probeProviders } from '../../assistant/models/probe.ts'
import type { Environment } from '../../base/profile/environment.ts'
import type { Clock } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import { systemClock } from '../../base/system-clock.ts'
import { createWorld, type Hardware, openBoard } from '../../hardware/hardware.ts'
import { readLastProfile } from '../../base/last-profile.ts'
import { loadAgentProfile } from '../load-profile.ts'
import type { Loaded, Profile } from '../../host/profile.ts'
import { isInUse } from '../stored-data.ts'
import { UNSUPERVISED } from '../run/supervisor.ts'
import { checkAlerts } from './alerts.ts'
import { checkBuses } from './buses.ts'
import { attempt, failed, type Finding, type Check, ok, skipped, warning } from '../../base/finding.ts'
import { checkDisk, checkPermissions, forbiddenIn, type FreeSpace, freeSpace } from './folder.ts'
import { checkClock, checkPower } from './machine.ts'
import { readSensors, recallSensors } from './sensors.ts'

export interface DoctorOptions {
  readonly profile: string
  readonly simulate: boolean
  readonly folder: string
  /** The address that the agent would be given as `--host`. */
  readonly host: string
  readonly env: Environment
}

/** The parts of the machine that the checks examine. */
export interface Parts {
  readonly hardware: Hardware
  readonly machine: Host
  readonly clock: Clock
  readonly freeSpace: FreeSpace
}

export interface Result extends Finding {
  readonly check: string
}

interface Examined extends DoctorOptions, Parts {
  readonly loaded: Loaded
}

/** Runs every check, even after one fails, and yields each result as it comes. */
export async function* examine(
  options: DoctorOptions,
  partsFor: (profile: Profile, options: DoctorOptions) => Promise<Parts> = thisMachine,
): AsyncGenerator<Result> {
  const { loaded, problems } = await load(options)
  const examined = { ...options, ...(await partsFor(loaded.profile, options)), loaded }
  const examination = { ...examined, profile: loaded.profile }
  const ofModules = await Promise.all(loaded.modules.flatMap(module => module.checks?.(examination) ?? []))
  const needsProfile = [profileChecks(examined), ...ofModules]
    .flatMap(looks => Object.entries(looks))
    .map(([check, look]): [string, Check] => [
      check,
      problems ? () => skipped('This needs a valid profile.') : look,
    ])
  const checks: [string, Check][] = [
    ['profile', () => problems ?? describeProfile(examined)],
    ...Object.entries(machineChecks(examined)),
    ...needsProfile,
  ]
  try {
    for (const [check, look] of checks) for (const finding of await attempt(look)) yield { check, ...finding }
  } finally {
    await examined.hardware.board.close()
  }
}

/** With an invalid profile, the machine is still examined. */
async function load({ profile, env }: DoctorOptions): Promise<{ loaded: Loaded; problems?: Finding[] }> {
  try {
    return { loaded: await loadAgentProfile(profile, env) }
  } catch (error) {
    return {
      loaded: await loadAgentProfile('empty', env),
      problems: messageOf(error).split('\n').map(failed),
    }
  }
}

async function thisMachine(profile: Profile, { simulate, folder }: DoctorOptions): Promise<Parts> {
  const clock = systemClock(profile.agent)
  const board = await openBoard(profile.board, simulate, folder)
  const world = simulate ? await createWorld(clock, profile.agent.timezone) : undefined
  const machine = { platform: process.platform, dev: '/dev', sys: '/sys', clock }
  return { hardware: { board, world }, machine, clock, freeSpace }
}

function describeProfile({ profile: name, loaded: { profile } }: Examined): Finding {
  if (profile.sensors.length + profile.outputs.length > 0) return ok(`${name} is valid.`)
  return ok(`${name} is valid, and has no devices. To check yours, give doctor the agent's profile.`)
}

function machineChecks({ folder, env, clock, hardware, loaded, freeSpace }: Examined): Record<string, Check> {
  return {
    permissions: () => checkPermissions(folder),
    disk: () => checkDisk(folder, freeSpace, env),
    clock: () => checkClock(clock, loaded.profile.agent.timezone, folder),
    power: () => (hardware.world ? skipped('The board is simulated.') : checkPower(hardware.board.files)),
  }
}

function profileChecks(examined: Examined): Record<string, Check> {
  const { loaded, hardware, machine, folder, clock } = examined
  const { sensors } = loaded.profile
  return {
    buses: () => (hardware.world ? skipped('The board is simulated.') : checkBuses(loaded, machine)),
    supervision: () => checkSupervision(examined),
    sensors() {
      if (sensors.length === 0) return skipped('The profile has no sensors.')
      if (existsSync(folder) && forbiddenIn(folder).length > 0) {
        return skipped('Without the permissions above, there is no telling whether an agent is using them.')
      }
      return isInUse(folder)
        ? recallSensors(sensors, folder, clock)
        : readSensors(loaded, hardware, folder, clock)
    },
    alerts: () => checkAlerts(loaded, folder),
    model: () => checkModels(examined),
  }
}

function checkSupervision({ loaded, hardware, folder }: Examined): Finding {
  if (hardware.world) return skipped('The board is simulated.')
  if (loaded.profile.outputs.length === 0) return skipped('The profile has no outputs.')
  const last = readLastProfile(folder)
  if (!last) return skipped('No agent has run here yet. Run real outputs as the hercules-edge service.')
  return last.supervised ? ok("The agent last started under systemd's watchdog.") : warning(UNSUPERVISED)
}

async function checkModels({ loaded, env, clock }: Examined): Promise<Finding[]> {
  const results = await probeProviders(providersFrom(loaded.profile.llm, env), clock)
  if (results.length === 0) return [skipped('No model is configured. Rules and everyday commands need none.')]
  return results.map(result => (result.ok ? ok : failed)(`${result.name}: ${result.detail}`))
}
