import type { Driver } from '../devices/driver.ts'
import { builtInDrivers } from '../devices/drivers/index.ts'
import { Lines, type Wiring } from '../devices/outputs/lines.ts'
import type { Environment } from '../profile/environment.ts'
import type { BoardConfig } from '../profile/profile.ts'
import { openBoard } from './hardware.ts'
import { readLastProfile } from './last-profile.ts'
import { loadAgentProfile } from './profile.ts'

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
  } finally {
    lines.release()
    await board.close()
  }
  return { outputs, profileError }
}

async function wiringOf({
  profile: name,
  folder,
  env,
}: SafeStateOptions): Promise<
  SafeStateResult & { board: BoardConfig; drivers: ReadonlyMap<string, Driver> }
> {
  try {
    const { profile, drivers } = await loadAgentProfile(name, env)
    return { board: profile.board, outputs: profile.outputs, drivers }
  } catch (profileError) {
    const last = readLastProfile(folder)
    if (!last) throw profileError
    const drivers = new Map<string, Driver>()
    for (const { driver: name } of last.outputs) {
      const driver = await builtInDrivers[name]?.()
      if (driver) drivers.set(name, driver)
    }
    return { board: last.board, outputs: last.outputs, drivers, profileError }
  }
}
