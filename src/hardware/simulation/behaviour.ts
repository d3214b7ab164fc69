import type { ChannelConfig, OutputConfig, SensorConfig } from '../../base/profile/profile.ts'
import { conversion } from '../../base/profile/units.ts'
import type { SensorDriver, Simulated } from '../driver.ts'
import { FLOW, type Nature, NATURES, PERCENTAGE } from './natures.ts'

/** How one channel moves, in its own unit. */
export interface Behaviour {
  readonly typical: number
  /** The value at which the channel settles when nothing acts on it. */
  readonly rest: number
  readonly swing: number
  readonly noise: number
  readonly min: number
  readonly max: number
  /** The settling time in minutes, which is infinite for a counter. */
  readonly settling: number
  readonly peakHour: number
  /** Change per minute while the output is fully on. */
  readonly effects: readonly (readonly [output: string, perMinute: number])[]
}

/** The profile's hints win over the driver's figures, and those over the quantity's defaults. */
export function behaviourOf(
  channel: ChannelConfig,
  sensor: SensorConfig,
  driver: SensorDriver,
  outputs: readonly OutputConfig[],
): Behaviour {
  const nature = natureOf(channel)
  const usual = driversFigures(channel, sensor, driver) ?? nature
  const [lowest, highest] = channel.range ?? [-Infinity, Infinity]
  const fitting = usual.typical >= lowest && usual.typical <= highest ? usual.typical : (lowest + highest) / 2
  const typical = channel.simulate.typical ?? fitting
  // Light, dust or power ten times stronger also varies ten times more. A temperature does not.
  const proportional = nature.min === 0 && nature.max === undefined && usual.typical > 0
  const scale = proportional ? Math.abs(typical) / usual.typical : 1
  // A fan in the greenhouse does not cool the processor.
  const effects = sensor.driver === 'system' ? undefined : nature.effects
  return {
    typical,
    rest: typical * (nature.sinksTo ?? 1),
    swing: channel.simulate.swing ?? (usual.swing ?? 0) * scale,
    noise: (usual.noise ?? 0) * scale,
    min: Math.min(typical, Math.max(lowest, nature.min ?? lowest)),
    max: Math.max(typical, Math.min(highest, nature.max ?? highest)),
    settling: nature.settling ?? 60,
    peakHour: nature.peakHour ?? 15,
    effects: outputs
      .map(({ id, kind }) => [id, channel.simulate.effects?.[id] ?? effects?.[kind] ?? 0] as const)
      .filter(([, perMinute]) => perMinute !== 0),
  }
}

/** The driver's figures hold only while the channel has the driver's quantity and unit. */
function driversFigures(
  channel: ChannelConfig,
  sensor: SensorConfig,
  driver: SensorDriver,
): Simulated | undefined {
  const shape = driver.readings(sensor.options)[channel.reading]
  const unchanged = shape?.quantity === channel.quantity && shape.unit === channel.unit
  return unchanged ? driver.simulate?.(sensor.options)[channel.reading] : undefined
}

function natureOf({ quantity, unit }: ChannelConfig): Nature {
  const nature = NATURES[quantity]
  if (unit === nature.unit) return nature
  if (unit === '%') return PERCENTAGE
  if (/^((l|л|gal|m[3³]|м[3³])\/(min|мин|h|ч|s|с)|[lg]pm)$/i.test(unit)) return FLOW
  const { factor = 1, zero = 0 } = conversion(nature.unit, unit) ?? {}
  const point = (value?: number): number | undefined => (value === undefined ? value : value * factor + zero)
  return {
    ...nature,
    typical: nature.typical * factor + zero,
    swing: (nature.swing ?? 0) * factor,
    noise: (nature.noise ?? 0) * factor,
    min: point(nature.min),
    max: point(nature.max),
    effects: Object.fromEntries(
      Object.entries(nature.effects ?? {}).map(([kind, by]) => [kind, by * factor]),
    ),
  }
}
