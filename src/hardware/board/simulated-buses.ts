import { HerculesError } from '../../base/errors.ts'
import type { I2cDevice } from './board.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'

/** A scripted I²C chip, as the wire sees it: a register is chosen by writing its number first. */
export interface SimulatedChip {
  write(bytes: Buffer): void | Promise<void>
  read(length: number): Uint8Array | Promise<Uint8Array>
}

/** A scripted device at the far end of a serial line. */
export interface SimulatedSerialDevice {
  /** Hears what the agent writes. */
  receive?(bytes: Buffer, reply: (bytes: Uint8Array) => void): void
}

const LONGEST_SMBUS_BLOCK = 32

/** Looks for the chip on every transfer, so that it can be unplugged and come back. */
export function simulatedI2cDevice(name: Text, find: () => SimulatedChip | undefined): I2cDevice {
  let open = true
  function chip(): SimulatedChip {
    if (!open) throw new HerculesError('CLOSED', texts.released({ name }))
    const found = find()
    if (!found) throw new HerculesError('I2C_NO_ANSWER', texts.noChipAttached({ name }))
    return found
  }
  function checkBlock(length: number): void {
    if (length > LONGEST_SMBUS_BLOCK) throw new RangeError(`${length} bytes do not fit one SMBus transfer.`)
  }
  const read = async (length: number): Promise<Buffer> => {
    // Nothing drives the data line after a chip's last byte, so the rest reads as ones.
    const bytes = Buffer.alloc(length, 0xff)
    bytes.set((await chip().read(length)).subarray(0, length))
    return bytes
  }
  const write = async (bytes: Uint8Array): Promise<void> => chip().write(Buffer.from(bytes))
  return {
    read,
    write,
    async readRegisters(register, length) {
      checkBlock(length)
      // Both calls start together, so that no transfer comes between choosing the register and reading it.
      const [, bytes] = await Promise.all([write(Buffer.of(register)), read(length)])
      return bytes
    },
    async writeRegisters(register, bytes) {
      checkBlock(bytes.length)
      await write(Buffer.of(register, ...bytes))
    },
    async close() {
      open = false
    },
  }
}
