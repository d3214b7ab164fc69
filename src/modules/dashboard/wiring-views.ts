/** What `GET /api/wiring` answers. */
import type { BUS_LINES, Lead, Rail } from '../../base/profile/part-wiring.ts'

export interface PlacedLead extends Lead {
  /** The lead's pin on the header, if any. For a rail this is the nearest pin, though any other would do. */
  readonly pin?: number | undefined
}

export interface PinUse {
  readonly device: string
  readonly role: 'output' | 'input' | '1-wire' | (typeof BUS_LINES)[number]
}

export interface Pin {
  /** The pin's number, from 1 to 40. Odd pins are the inner row, and 1 is nearest the SD card. */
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
  /** The pins that carry the device's signals. The list is empty if the device is not on the header. */
  readonly pins: readonly number[]
  /** The device's bus address or port, such as `I²C 1, 0x76` or `/dev/ttyUSB0`. */
  readonly address?: string | undefined
  readonly activeLow?: boolean | undefined
  readonly leads: readonly PlacedLead[]
  readonly notes: readonly string[]
}

export interface Wiring {
  readonly pins: readonly Pin[]
  readonly devices: readonly WiredDevice[]
}
