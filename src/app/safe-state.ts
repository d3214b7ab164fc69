import type { Driver } from '../devices/driver.ts'
import { builtInDrivers } from '../devices/drivers/index.ts'
import { Lines, type Wiring } from '../devices/outputs/lines.ts'
import type { Environment } from '../profile/environment.ts'
import type { BoardConfig } from '../profile/profile.ts'
import { openBoard } from './hardware.ts'
import { readLastProfile } from './last-profile.ts'
import { type Loaded, loadAgentProfile } from './profile.ts'

export interface SafeStateOptions {
  readonly profile: string
  readonly simulate: boolean
  readonly folder: string
  readonly env: Environment
}

export interface SafeStateResult {
  readonly outputs: readonly Wiring[]
  /** Why the profile could not be used, when the wiring of the last valid one was. */
  readonly profileError?: unknown
}

/** Drives every output to its safe level. It opens no database and takes no lock, so neither can stop it. */
export async function safeState(options: SafeStateOptions): Promise<SafeStateResult> {
  const { board: config, outputs, drivers, profileError } = await wiringOf(options)
  const board = await openBoard(config, options.simulate, options.folder)
  const lines = new Lines(board)
  try {
    await lines.claim(outputs, drivers)
    lines.release()
  } finally {
    await board.close()
  }
  return { outputs, profileError }
}

interface Plan extends SafeStateResult {
  readonly board: BoardConfig
  readonly drivers: ReadonlyMap<string, Driver>
}

async function wiringOf({ profile: name, folder, env }: SafeStateOptions): Promise<Plan> {
  const last = readLastProfile(folder)
  const lastOutputs = last?.outputs ?? []
  const lastDrivers = await builtInDriversOf(lastOutputs)
  try {
    const loaded = await loadAgentProfile(name, env)
    const { board, outputs } = loaded.profile
    const dropped = droppedBy(loaded, lastOutputs, lastDrivers)
    return { board, outputs: [...outputs, ...dropped], drivers: new Map([...lastDrivers, ...loaded.drivers]) }
  } catch (profileError) {
    if (!last?.outputs) throw profileError
    return { board: last.board, outputs: lastOutputs, drivers: lastDrivers, profileError }
  }
}

/** The agent may have died before it took up an edit, with a pin still on that the file no longer names. */
function droppedBy(
  loaded: Loaded,
  before: readonly Wiring[],
  drivers: ReadonlyMap<string, Driver>,
): Wiring[] {
  const { sensors, outputs } = loaded.profile
  const named = [...sensors, ...outputs].flatMap(device => pinsOf(device, loaded.drivers))
  return before.flatMap(output => {
    const pins = pinsOf(output, drivers)
    const dropped = pins.length > 0 && !pins.some(pin => named.includes(pin))
    return dropped ? { ...output, id: `${output.id} (formerly on GPIO${pins.join()})` } : []
  })
}

function pinsOf(device: Pick<Wiring, 'driver' | 'options'>, drivers: ReadonlyMap<string, Driver>): number[] {
  const claims = drivers.get(device.driver)?.claims?.(device.options) ?? []
  return claims.flatMap(claim => (claim.type === 'gpio' ? claim.gpio : []))
}

async function builtInDriversOf(outputs: readonly Wiring[]): Promise<Map<string, Driver>> {
  const drivers = new Map<string, Driver>()
  for (const { driver: name } of outputs) {
    const driver = await builtInDrivers[name]?.()
    if (driver) drivers.set(name, driver)
  }
  return drivers
}
