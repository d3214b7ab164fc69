import type { Board, I2cDevice } from '../../board/board.ts'
import type { Claim } from '../../../base/profile/driver-shape.ts'
import { type Field, integer, optional, readNumber, scalar } from '../../../base/profile/fields.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Sensor, Values } from '../../driver.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'

export interface I2cOptions {
  readonly bus: number
  readonly address: number
}

type Defaulted = ReturnType<typeof optional<Field<number>, number>>

export const hex = (byte: number): string => `0x${byte.toString(16).padStart(2, '0')}`

/** `bus` and `address`, for a chip that can have these addresses. The first is the default. */
export function i2cOptions(...addresses: [number, ...number[]]): Record<keyof I2cOptions, Defaulted> {
  const address = scalar('an I²C address', text => {
    // i2cdetect prints addresses in hexadecimal without the 0x, and people copy them so.
    const found = [text, `0x${text}`].map(readNumber).find(number => addresses.includes(number))
    if (found !== undefined) return found
    const choices = addresses.map(hex)
    throw new HerculesError('BAD_VALUE', texts.badAddress({ text: text.slice(0, 60), choices }))
  })
  return { bus: optional(integer({ min: 0, max: 255 }), 1), address: optional(address, addresses[0]) }
}

export function i2cClaims({ bus, address }: I2cOptions): Claim[] {
  return [{ type: 'i2c', bus, address }]
}

export function placeOf({ bus, address }: I2cOptions): Text {
  return texts.place({ address: hex(address), bus })
}

/** A sensor on I²C. `prepare` sets the chip up and returns how to read it. */
export async function openI2cSensor(
  board: Board,
  options: I2cOptions,
  prepare: (chip: I2cDevice) => Promise<() => Promise<Values>>,
): Promise<Sensor> {
  const chip = await board.i2c(options.bus, options.address)
  try {
    return { read: await prepare(chip), close: () => chip.close() }
  } catch (error) {
    await chip.close()
    throw error
  }
}
