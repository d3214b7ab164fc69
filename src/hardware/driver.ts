import type * as v from 'valibot'
import type { Board } from './board/board.ts'
import type { OptionsOf, OutputShape, SensorShape } from '../base/profile/driver-shape.ts'
import type { Quantity } from '../base/profile/profile.ts'
import type { Clock } from '../base/clock.ts'
import type { Subscriptions } from './subscriptions.ts'

/** Another device's number, with what its message says about it. */
export interface Relayed {
  readonly value: number
  readonly unit?: string | undefined
  readonly quantity?: Quantity | undefined
}

/** An error in a value's place fails that channel alone. */
export type Value = number | Relayed | Error

/** Values by the keys of the driver's `readings`. */
export type Values = Readonly<Record<string, Value>>

/** What drivers have learned and must still know after a restart, such as a probe's id. */
export interface SensorNotes {
  get(key: string): string | undefined
  set(key: string, value: string): void
}

export interface SensorContext {
  readonly board: Board
  readonly clock: Clock
  /** Reports values between reads, for a part that tells of changes by itself. */
  readonly report: (values: Values) => void
  /** Counts a failed try that the driver is about to repeat, so that a worsening wire shows before it fails. */
  readonly countRetry: () => void
  /** The MQTT broker's topics. Only a running agent provides these and `notes`. */
  readonly subscriptions?: Pick<Subscriptions, 'subscribe'> | undefined
  readonly notes?: SensorNotes | undefined
}

export interface Sensor {
  /**
   * Throws, with a message that says what to check, rather than return a doubtful value.
   * The agent retries, limits the wait, and reopens a sensor that keeps failing.
   */
  read(): Promise<Values>
  close?(): Promise<void> | void
}

/** How a reading behaves in simulation, unless the profile says otherwise. */
export interface Simulated {
  readonly typical: number
  /** How far it rises by day and falls by night. */
  readonly swing?: number
  readonly noise?: number
}

export interface SensorDriver<
  Entries extends v.ObjectEntries = v.ObjectEntries,
> extends SensorShape<Entries> {
  /** The sensor cannot be polled. Its values come only through `report`, and silence makes them stale. */
  readonly listens?: boolean
  open(options: OptionsOf<Entries>, context: SensorContext): Promise<Sensor>
  simulate?(options: OptionsOf<Entries>): Readonly<Record<string, Simulated>>
}

export interface Actuator {
  /** 0 is off and 1 is fully on. Only the guard calls this. */
  write(level: number): void
  close(): void
}

/** An output runs the same code on the simulated board, so it needs no simulator of its own. */
export interface OutputDriver<
  Entries extends v.ObjectEntries = v.ObjectEntries,
> extends OutputShape<Entries> {
  /** An owner's driver sets this if it reaches nothing but `board`. Otherwise no simulation opens it. */
  readonly boardOnly?: boolean
  /** Claims the hardware already at `level`, with no other level in between. */
  open(
    options: OptionsOf<Entries>,
    context: { readonly board: Board; readonly level: number },
  ): Promise<Actuator>
}

export type Driver = SensorDriver | OutputDriver

/** Declares a driver. It returns its argument: the call is there to infer the options' types. */
export function defineDriver<const Entries extends v.ObjectEntries>(
  driver: SensorDriver<Entries>,
): SensorDriver<Entries>
export function defineDriver<const Entries extends v.ObjectEntries>(
  driver: OutputDriver<Entries>,
): OutputDriver<Entries>
export function defineDriver(driver: Driver): Driver {
  return driver
}
