/** What `GET /api/wiring` answers. */
import type { BUS_LINES, Lead, Rail } from '../../base/profile/part-wiring.ts'

export interface PlacedLead extends Lead {
  /** Its place on the header, if it has one. For a rail this is the nearest pin, and any other would do. */
  readonly pin?: number | undefined
}

export interface PinUse {
  readonly device: string
  readonly role: 'output' | 'input' | '1-wire' | (typeof BUS_LINES)[number]
}

export interface Pin {
  /** 1 to 40. Odd ones are the inner row, and 1 is nearest the SD card. */
  readonly pin: number
  readonly kind: 'gpio' | Rail
  /** The BCM number. */
  readonly gpio?: number | undefined
  readonly reserved?: 'eeprom' | undefined
  readonly uses: readonly PinUse[]
}

export interface WiredDevice {
  readonly id: string
  readonly driver: string
  readonly type: 'sensor' | 'output'
  /** Those that carry its signals. Empty for one that is not on the header. */
  readonly pins: readonly number[]
  /** Such as `I²C 1, 0x76` or `/dev/ttyUSB0`. */
  readonly address?: string | undefined
  readonly activeLow?: boolean | undefined
  readonly leads: readonly PlacedLead[]
  readonly notes: readonly string[]
}

export interface Wiring {
  readonly pins: readonly Pin[]
  readonly devices: readonly WiredDevice[]
}
