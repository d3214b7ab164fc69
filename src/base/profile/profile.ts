/** A profile after loading: checked, with defaults filled in and durations in milliseconds. */

import type { Amount } from './units.ts'

/** What a channel measures. It decides which words ask for it and how it is simulated. */
export const QUANTITIES = [
  'temperature',
  'humidity',
  'pressure',
  'moisture',
  'co2',
  'illuminance',
  'pm1',
  'pm25',
  'pm10',
  'voltage',
  'current',
  'power',
  'energy',
  'frequency',
  'power-factor',
  'level',
  'weight',
  'latency',
  'memory',
  'disk',
  'undervoltage',
  'reachable',
  'contact',
  'state',
  'other',
] as const
export type Quantity = (typeof QUANTITIES)[number]

/** What an output drives. It decides which verbs switch it ("water", "open") and what it does in simulation. */
export const OUTPUT_KINDS = [
  'pump',
  'valve',
  'fan',
  'heater',
  'cooler',
  'light',
  'humidifier',
  'alarm',
  'switch',
] as const
export type OutputKind = (typeof OUTPUT_KINDS)[number]

/** Overrides for how a channel behaves under `--simulate`, in the channel's own unit. */
interface SimulationHints {
  readonly typical?: number
  /** How far it rises by day and falls by night. */
  readonly swing?: number
  /** Change per minute while the output with this id is on. */
  readonly effects?: Readonly<Record<string, number>>
}

export interface ChannelConfig {
  /** `soil` for a device with one quantity, `air.humidity` for one with several. */
  readonly id: string
  readonly device: string
  /** The key of this value in the driver's readings. */
  readonly reading: string
  readonly quantity: Quantity
  readonly unit: string
  /** Only ever 0 (off) or 1 (on). */
  readonly binary: boolean
  /** Digits after the point worth showing. */
  readonly decimals: number
  /** What the owner calls this very channel. A device with one channel gives it its names. */
  readonly names: readonly string[]
  /** Points `[raw, true]`, ordered by raw value: straight lines between them, extended past the ends. */
  readonly calibrate?: readonly (readonly [number, number])[]
  readonly offset: number
  /** Plausible values after calibration. Anything else is a fault, not a reading. */
  readonly range?: readonly [number, number]
  /** The median of this many readings is reported; 1 is no filter. */
  readonly median: number
  /** Where the value ought to stay, either end optional. Excursions raise alerts, and reports list them. */
  readonly limits?: { readonly min?: number; readonly max?: number }
  /** A value that has not changed at all for this long raises a warning. */
  readonly stuckAfter?: number
  readonly simulate: SimulationHints
}

interface DeviceConfig {
  readonly id: string
  readonly driver: string
  /** The driver's own options, checked against its schema. */
  readonly options: Readonly<Record<string, unknown>>
  readonly names: readonly string[]
}

export interface SensorConfig extends DeviceConfig {
  readonly every: number
  /** A value older than this no longer counts, for answers or for rules. */
  readonly maxAge: number
  readonly channels: readonly ChannelConfig[]
}

/** What running an output must bring about. It has exactly one of `that`, `rises` and `falls`. */
export interface Expectation {
  /** A condition that is never false or unknown for longer than `within`. */
  readonly that?: string | undefined
  /** A channel that moves `by` so much in each `within`. */
  readonly rises?: string | undefined
  readonly falls?: string | undefined
  readonly by?: Amount | undefined
  /** This is running time, summed across rests and restarts. */
  readonly within: number
  readonly otherwise: 'lock' | 'alert'
}

export interface OutputConfig extends DeviceConfig {
  readonly kind: OutputKind
  /** Takes a level from 0 to 1, not only on and off. */
  readonly dimmable: boolean
  /** The safe state: true is on. */
  readonly safe: boolean
  readonly maxOn?: number
  /** The profile says `maxOn: forever`, so a command with no time has no end. */
  readonly runsForever: boolean
  readonly maxOnPerDay?: number
  readonly minOff?: number
  /** The longest time off. It applies only with `safe: on`. */
  readonly maxOff?: number
  /** With `safe: on`, the rest after a run. Otherwise, how long a run lasts at least when demand ends. */
  readonly minOn?: number
  /** Conditions that must all be known to be true for the output to run. */
  readonly requires: readonly string[]
  readonly expect: readonly Expectation[]
  /** Outputs that are never on together with this one, whichever of the two declared it. */
  readonly interlock: readonly string[]
  readonly byModel: 'allow' | 'confirm' | 'deny'
  /** How long rules leave this output alone after the owner switched it without saying for how long. */
  readonly manualFor: number
}

/** All that it takes to make an output safe. */
export type Wiring = Pick<OutputConfig, 'id' | 'driver' | 'options' | 'safe'>

export interface AgentConfig {
  readonly id?: string
  readonly name: string
  /** Other things that people call this place, as in "the pump in the north greenhouse". */
  readonly names?: readonly string[]
  readonly description: string
  /** An IANA zone; the machine's own by default. */
  readonly timezone: string
  /** The language for readers who cannot choose one, such as ntfy. By default it is that of `name`. */
  readonly language: string
  readonly batteryClock: boolean
}

export interface BoardConfig {
  /** `auto` is the character device, or sysfs where only that exists. */
  readonly gpio: 'auto' | 'chardev' | 'sysfs'
  /** A chip's label or `/dev/gpiochipN`, where the header's chip is not a Pi's. */
  readonly chip?: string
}

/** The parts of a profile that every service may know. Services declare their own sections beside these. */
export interface BaseProfile {
  readonly agent: AgentConfig
  readonly board: BoardConfig
  readonly sensors: readonly SensorConfig[]
  readonly outputs: readonly OutputConfig[]
}

/** A meter counts upwards, so what it says of a period is the difference between two readings. */
export function isMeter({ quantity }: Pick<ChannelConfig, 'quantity'>): boolean {
  return quantity === 'energy'
}
