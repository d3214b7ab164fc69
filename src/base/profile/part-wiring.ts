/** How a part is wired, as its driver declares it. */

export const RAILS = ['3v3', '5v', 'ground'] as const
/** `tx` and `rx` are the Pi's pins, so a part's RX goes to `tx`. */
export const BUS_LINES = ['sda', 'scl', 'tx', 'rx'] as const
/** Ends that are not on the Pi: what a converter measures, what a relay switches, and a separate supply. */
export const OUTSIDE_ENDS = ['signal', 'load', 'supply'] as const

export type Rail = (typeof RAILS)[number]
type NamedEnd = Rail | (typeof BUS_LINES)[number] | (typeof OUTSIDE_ENDS)[number]

/** One wire from a part. */
export interface Lead {
  /** The pin's name as it is printed on the part. */
  readonly name: string
  /** Where the wire goes. A number means that GPIO. */
  readonly to: NamedEnd | number
  /** A resistor between this wire and a supply rail. */
  readonly resistor?: { readonly ohms: number; readonly to: Rail } | undefined
  readonly levelShifter?: boolean | undefined
}

export interface PartWiring {
  readonly leads: readonly Lead[]
  /** Sentences to show, or the names of ones that the dashboard has in both languages. */
  readonly notes?: readonly string[] | undefined
}
