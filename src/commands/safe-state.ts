/** A pump may be running while this loads, so the profile's loader is imported only when it is needed. */
import type { Driver } from '../hardware/driver.ts'
import { builtInDrivers } from '../hardware/drivers/index.ts'
import { Lines } from '../control/outputs/lines.ts'
import type { Environment } from '../base/profile/environment.ts'
import type { BoardConfig, Wiring } from '../base/profile/profile.ts'
import { openBoard } from '../hardware/hardware.ts'
import { type LastProfile, readLastProfile } from '../base/last-profile.ts'
import type { Loaded } from '../host/profile.ts'
import { withCredentials } from '../base/systemd-credentials.ts'
import { dataFolder } from '../access/data-folder.ts'
import { flag, parse, required, text } from '../cli/arguments.ts'
import { isServiceFolder, runAsServiceUser } from '../cli/installed.ts'
import { print } from '../cli/terminal.ts'

const FORMERLY = / \(formerly on GPIO[\d,]+\)$/

export interface SafeStateOptions {
  readonly profile: string
  readonly simulate: boolean
  readonly folder: string
  readonly env: Environment
  /** The agent has only just ended, so nobody can have rewired the pins that it drove. */
  readonly justEnded?: boolean
}

export interface SafePlan {
  readonly outputs: readonly Wiring[]
  /** Why the profile could not be used, if the last valid profile's wiring was used instead. */
  readonly profileError?: unknown
  readonly board: BoardConfig
  readonly drivers: ReadonlyMap<string, Driver>
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { simulate: flag, data: text }, 1)
  const { simulate, data } = values
  // systemd sets this for ExecStopPost, where it gives no credentials, or a folder that cannot be read.
  const justEnded = process.env.SERVICE_RESULT !== undefined
  const env = justEnded ? process.env : withCredentials(process.env, [])
  const profile = required(positionals[0], 'PROFILE')
  const folder = dataFolder(data, simulate, env)
  if (isServiceFolder(folder)) return runAsServiceUser(['safe-state', ...args], env)
  const { outputs, profileError } = await safeState({ profile, simulate, folder, env, justEnded })
  const levels =
    outputs.map(({ id, safe }) => `${id} ${safe ? 'on' : 'off'}`).join(', ') || 'there are no outputs'
  print(
    `Safe${simulate ? ' (simulated)' : ''}${profileError ? ', by the last valid profile' : ''}: ${levels}.`,
  )
  // systemd gives ExecStopPost no credentials, so a sound profile can fail here. The agent reports a broken one.
  if (profileError && !justEnded) throw profileError
  return 0
}

/** Drives every output to its safe level. It opens no database and takes no lock, so neither can stop it. */
export async function safeState(options: SafeStateOptions): Promise<SafePlan> {
  const last = await lastPlan(readLastProfile(options.folder))
  // A line that fails here is tried again below, and reported then.
  if (last && options.justEnded) await carryOut(last, options).catch(() => {})
  const plan = await presentPlan(options, last)
  await carryOut(plan, options)
  return plan
}

/** Returns the wiring to save for `safeState`. With `last`, it includes pins that the profile has dropped. */
export function wiringOf(loaded: Loaded, last?: SafePlan): Pick<LastProfile, 'outputs' | 'driverFiles'> {
  const { outputs, drivers } = planFor(loaded, last)
  const files = outputs.flatMap(({ driver: name }) => {
    const driver = drivers.get(name)
    return driver && 'file' in driver ? String(driver.file) : []
  })
  return { outputs, driverFiles: [...new Set(files)] }
}

async function carryOut(plan: SafePlan, { simulate, folder }: SafeStateOptions): Promise<void> {
  const board = await openBoard(plan.board, simulate, folder)
  const lines = new Lines(board)
  try {
    await lines.claim(plan.outputs, plan.drivers)
    lines.release()
  } finally {
    await board.close()
  }
}

async function presentPlan(
  { profile, env }: SafeStateOptions,
  last: SafePlan | undefined,
): Promise<SafePlan> {
  try {
    const { loadAgentProfile } = await import('./load-profile.ts')
    return planFor(await loadAgentProfile(profile, env), last)
  } catch (profileError) {
    if (!last) throw profileError
    return { ...last, profileError }
  }
}

function planFor(loaded: Loaded, last: SafePlan | undefined): SafePlan {
  const { board, outputs } = loaded.profile
  if (!last) return { board, outputs, drivers: loaded.drivers }
  const drivers = new Map([...last.drivers, ...loaded.drivers])
  return { board, outputs: [...outputs, ...droppedBy(loaded, last)], drivers }
}

/** Lists outputs that the profile no longer names, since the agent may have died with one still on. */
function droppedBy(loaded: Loaded, last: SafePlan): Wiring[] {
  const { sensors, outputs } = loaded.profile
  const named = [...sensors, ...outputs].flatMap(device => pinsOf(device, loaded.drivers))
  return last.outputs.flatMap(output => {
    const pins = pinsOf(output, last.drivers)
    const dropped = pins.length > 0 && !pins.some(pin => named.includes(pin))
    return dropped
      ? { ...output, id: `${output.id.replace(FORMERLY, '')} (formerly on GPIO${pins.join()})` }
      : []
  })
}

function pinsOf(device: Pick<Wiring, 'driver' | 'options'>, drivers: ReadonlyMap<string, Driver>): number[] {
  try {
    const claims = drivers.get(device.driver)?.claims?.(device.options) ?? []
    return claims.flatMap(claim => (claim.type === 'gpio' ? claim.gpio : []))
  } catch {
    // An owner's driver may have been edited since, and no longer take the saved options.
    return []
  }
}

export async function lastPlan(last: LastProfile | undefined): Promise<SafePlan | undefined> {
  if (!last?.outputs) return undefined
  const { board, outputs, driverFiles = [] } = last
  const loading = await Promise.allSettled([
    ...outputs.map(async ({ driver }) => builtInDrivers[driver]?.()),
    ...driverFiles.map(async file => (await import('../hardware/own-driver.ts')).importDriver(file)),
  ])
  // An output whose driver does not load is reported when its line is claimed.
  const drivers = loading.flatMap(result => (result.status === 'fulfilled' && result.value) || [])
  return { board, outputs, drivers: new Map(drivers.map(driver => [driver.name, driver])) }
}
