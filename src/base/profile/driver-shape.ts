/** What the loader needs to know about a driver. `hardware/driver.ts` adds how to run one. */
import type * as v from 'valibot'
import type { PartWiring } from './part-wiring.ts'
import type { Quantity } from './profile.ts'
import type { Text } from '../messages.ts'

export interface ReadingShape {
  readonly quantity: Quantity
  readonly unit: string
  readonly binary?: boolean
  /** Digits after the point worth showing; 1 by default. */
  readonly decimals?: number
  /** What the part can measure at all, before calibration. */
  readonly range?: readonly [number, number]
}

/** Hardware that a device takes, so that the loader can find two devices that want the same. */
export type Claim =
  /** `option` is the key that chose the pin. `shared` names a bus that several devices may hang on. */
  | { readonly type: 'gpio'; readonly gpio: number; readonly option: string; readonly shared?: string }
  /** `part` tells apart devices that share a chip, such as the inputs of one converter. */
  | { readonly type: 'i2c'; readonly bus: number; readonly address: number; readonly part?: Text }
  | { readonly type: 'serial'; readonly path: string }
  /** Anything else that only one device can have, such as a probe's id. `name` reads well in a message. */
  | { readonly type: 'exclusive'; readonly name: Text; readonly option: string }

export type OptionsOf<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>

interface Shape<Entries extends v.ObjectEntries> {
  /** What a profile writes after `driver:`. */
  readonly name: string
  readonly options: Entries
  claims?(options: OptionsOf<Entries>): readonly Claim[]
  /** Feeds the wiring screen. `safe` is true for an output that is safe when on, `alarm` for an alarm. */
  wiring?(
    options: OptionsOf<Entries>,
    device: { readonly safe: boolean; readonly alarm: boolean },
  ): PartWiring
}

export interface SensorShape<Entries extends v.ObjectEntries = v.ObjectEntries> extends Shape<Entries> {
  readonly type: 'sensor'
  /** The default time between reads, and the least that the part allows, in ms. */
  readonly every?: number
  readonly minEvery?: number
  readings(options: OptionsOf<Entries>): Readonly<Record<string, ReadingShape>>
}

export interface OutputShape<Entries extends v.ObjectEntries = v.ObjectEntries> extends Shape<Entries> {
  readonly type: 'output'
  readonly dimmable?: boolean
  /** Why an output with these options cannot be kept safe, if it cannot. `option` is the key to change. */
  danger?(options: OptionsOf<Entries>, safe: boolean): { option: string; message: Text } | undefined
}

export type DriverShape = SensorShape | OutputShape
