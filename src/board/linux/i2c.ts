/** I²C through `/dev/i2c-N` and i2c-bus. */
import { accessSync, constants } from 'node:fs'
import { join } from 'node:path'
import type { PromisifiedBus } from 'i2c-bus'
import { codeOf, HerculesError, messageOf } from '../../runtime/errors.ts'
import type { I2cDevice } from '../board.ts'
import { BOOT_CONFIG, explain, isForbidden, optionalModule } from './failures.ts'
import type { Host } from './host.ts'
import type { Lanes } from './lanes.ts'

interface Target {
  readonly path: string
  readonly bus: number
  readonly address: number
}

export async function openI2c(host: Host, lanes: Lanes, bus: number, address: number): Promise<I2cDevice> {
  const target = { path: join(host.dev, `i2c-${bus}`), bus, address }
  try {
    accessSync(target.path, constants.R_OK | constants.W_OK)
  } catch (error) {
    throw failure(error, target)
  }
  const { default: i2c } = await optionalModule('i2c-bus', 'I²C', import('i2c-bus'))
  let closed = false

  // The bus is opened for each transfer. Closing then never waits for a stuck one, and i2c-bus cannot
  // reuse a file whose address the kernel refused, which would talk to every chip at once.
  const transfer = (buffer: Buffer, move: (bus: PromisifiedBus) => Promise<number>): Promise<Buffer> =>
    lanes.run(`I²C bus ${bus}`, async () => {
      if (closed) throw new HerculesError('CLOSED', `${describe(target)} was closed. Open it again.`)
      const handle = await i2c.openPromisified(bus)
      try {
        const moved = await move(handle)
        if (moved !== buffer.length) throw new Error(`${moved} of ${buffer.length} bytes`)
        return buffer
      } catch (error) {
        throw failure(error, target)
      } finally {
        await handle.close()
      }
    })

  return {
    readRegisters(register, length) {
      const into = Buffer.alloc(length)
      return transfer(into, async on => (await on.readI2cBlock(address, register, length, into)).bytesRead)
    },
    async writeRegisters(register, bytes) {
      const from = Buffer.from(bytes)
      await transfer(
        from,
        async on => (await on.writeI2cBlock(address, register, from.length, from)).bytesWritten,
      )
    },
    read(length) {
      const into = Buffer.alloc(length)
      return transfer(into, async on => (await on.i2cRead(address, length, into)).bytesRead)
    },
    async write(bytes) {
      const from = Buffer.from(bytes)
      await transfer(from, async on => (await on.i2cWrite(address, from.length, from)).bytesWritten)
    },
    async close() {
      closed = true
    },
  }
}

function describe({ bus, address }: Target): string {
  return `Address 0x${address.toString(16).padStart(2, '0')} on I²C bus ${bus}`
}

function failure(cause: unknown, target: Target): HerculesError {
  const { path, bus } = target
  const because = (code: string, message: string): HerculesError =>
    new HerculesError(code, message, { cause })
  if (isForbidden(cause)) return explain(cause, { path, group: 'i2c' })
  switch (codeOf(cause)) {
    case 'ENOENT':
      return because(
        'I2C_MISSING',
        bus === 1
          ? `I²C is not enabled: there is no ${path}. Run "sudo raspi-config nonint do_i2c 0", or add ` +
              `"dtparam=i2c_arm=on" to ${BOOT_CONFIG} and "i2c-dev" to /etc/modules; then reboot.`
          : `There is no ${path}. The header's pins 3 and 5 are bus 1; another bus needs its overlay in ${BOOT_CONFIG}.`,
      )
    case 'EBUSY':
      return because(
        'I2C_BUSY',
        `${describe(target)} belongs to a kernel driver. Remove its overlay from ${BOOT_CONFIG}, ` +
          'or read it with the iio or hwmon driver.',
      )
    case 'ENOTSUP':
      return because(
        'I2C_UNSUPPORTED',
        `The adapter of ${path} cannot make this kind of transfer. Use another bus.`,
      )
    default:
      return because(
        'I2C_NO_ANSWER',
        `${describe(target)} did not answer (${messageOf(cause)}). ` +
          `Check its power and the SDA and SCL wires; "i2cdetect -y ${bus}" lists the addresses that answer.`,
      )
  }
}
