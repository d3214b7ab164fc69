/** The only place that chooses between real parts and simulated ones. */
import { join } from 'node:path'
import type { Board } from './board/board.ts'
import type { Driver, Sensor, SensorContext, SensorDriver } from './driver.ts'
import type { World } from './simulation/world.ts'
import type { BoardConfig, SensorConfig } from '../base/profile/profile.ts'
import type { Clock } from '../base/clock.ts'

export interface Hardware {
  readonly board: Board
  /** Stands in for the sensors. Without it, their drivers read the board. */
  readonly world?: World | undefined
}

/** Where values come from: real drivers, or the simulated world. */
export interface SensorSource {
  readonly simulated: boolean
  open(
    config: SensorConfig,
    driver: SensorDriver,
    listener: Pick<SensorContext, 'report' | 'countRetry'>,
  ): Promise<Sensor>
}

export async function openBoard(config: BoardConfig, simulate: boolean, folder: string): Promise<Board> {
  if (!simulate) return (await import('./board/linux/linux-board.ts')).linuxBoard(config)
  const { SimulatedBoard } = await import('./board/simulated-board.ts')
  return new SimulatedBoard({ folder: join(folder, 'board') })
}

export async function createWorld(clock: Clock, timezone: string): Promise<World> {
  const { World } = await import('./simulation/world.ts')
  return new World({ clock, timezone })
}

export function sensorSource(
  { board, world }: Hardware,
  clock: Clock,
  services: Pick<SensorContext, 'subscriptions' | 'notes'> = {},
): SensorSource {
  return {
    simulated: world !== undefined,
    open: async (config, driver, listener) =>
      world
        ? world.sensor(config, listener.report)
        : driver.open(config.options, { board, clock, ...listener, ...services }),
  }
}

type WithDrivers = { readonly drivers: ReadonlyMap<string, Driver> }

export function sensorDriverIn({ drivers }: WithDrivers): (sensor: SensorConfig) => SensorDriver {
  return ({ driver: name }) => {
    const driver = drivers.get(name)
    if (driver?.type !== 'sensor') throw new Error(`The loader did not supply the sensor driver ${name}.`)
    return driver
  }
}
