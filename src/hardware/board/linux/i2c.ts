/** I²C through `/dev/i2c-N` and i2c-bus. */
import { accessSync, constants } from 'node:fs'
import { join } from 'node:path'
import type { PromisifiedBus } from 'i2c-bus'
import { codeOf, HerculesError, textOf } from '../../../base/errors.ts'
import type { I2cDevice } from '../board.ts'
import { explain, isForbidden, optionalModule } from './failures.ts'
import { HEADER_BUS, headerBusMissing, i2cAdapter } from './header.ts'
import type { Host } from './host.ts'
import type { Lanes } from './lanes.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'

export interface Bus {
  /** `bus` is the profile's number for the bus, and `adapter` is the kernel's. */
  readonly bus: number
  readonly adapter: number
  readonly path: string
}

interface Target extends Bus {
  readonly address: number
}

type Move = (bus: PromisifiedBus, buffer: Buffer) => Promise<{ bytesRead: number } | { bytesWritten: number }>

/** Throws unless the bus is there and can be used. */
export async function findBus(host: Host, bus: number): Promise<Bus> {
  const adapter = i2cAdapter(host, bus)
  const path = join(host.dev, `i2c-${adapter}`)
  try {
    accessSync(path, constants.R_OK | constants.W_OK)
  } catch (error) {
    throw codeOf(error) === 'ENOENT' ? missing(bus, path) : explain(error, { path, group: 'i2c' })
  }
  await loadLibrary()
  return { bus, adapter, path }
}

export async function openI2c(host: Host, lanes: Lanes, bus: number, address: number): Promise<I2cDevice> {
  const target = { ...(await findBus(host, bus)), address }
  const i2c = await loadLibrary()
  let closed = false
  const name = texts.i2cBus({ bus: target.adapter })

  // The bus is opened for each transfer. Closing then never waits for a stuck one, and i2c-bus cannot
  // reuse a file whose address the kernel refused, which would talk to every chip at once.
  async function attempt(buffer: Buffer, move: Move): Promise<Buffer> {
    if (closed)
      throw new HerculesError('CLOSED', texts.i2cClosed({ device: texts.address({ bus, address }) }))
    const handle = await i2c.openPromisified(target.adapter)
    try {
      const done = await move(handle, buffer)
      const moved = 'bytesRead' in done ? done.bytesRead : done.bytesWritten
      if (moved === buffer.length) return buffer
      throw new HerculesError('SHORT_TRANSFER', texts.someBytes({ moved, all: buffer.length }))
    } catch (error) {
      throw failure(error, target)
    } finally {
      await handle.close()
    }
  }
  const transfer = (buffer: Buffer, move: Move): Promise<Buffer> =>
    lanes.run(target.path, () => attempt(buffer, move), name)

  return {
    readRegisters: (register, length) =>
      transfer(Buffer.alloc(length), (on, into) => on.readI2cBlock(address, register, length, into)),
    async writeRegisters(register, bytes) {
      await transfer(Buffer.from(bytes), (on, from) => on.writeI2cBlock(address, register, from.length, from))
    },
    read: length => transfer(Buffer.alloc(length), (on, into) => on.i2cRead(address, length, into)),
    async write(bytes) {
      await transfer(Buffer.from(bytes), (on, from) => on.i2cWrite(address, from.length, from))
    },
    async close() {
      closed = true
    },
  }
}

async function loadLibrary(): Promise<typeof import('i2c-bus')> {
  return (await optionalModule('i2c-bus', 'I²C', import('i2c-bus'))).default
}

function missing(bus: number, path: string): HerculesError {
  if (bus === HEADER_BUS) return headerBusMissing()
  return new HerculesError('I2C_MISSING', texts.noBus({ path }))
}

function failure(cause: unknown, target: Target): HerculesError {
  const { path, bus, adapter } = target
  const device = texts.address({ bus, address: target.address })
  const because = (code: string, text: Text): HerculesError => new HerculesError(code, text, { cause })
  if (isForbidden(cause)) return explain(cause, { path, group: 'i2c' })
  switch (codeOf(cause)) {
    case 'ENOENT':
      return missing(bus, path)
    case 'EBUSY':
      return because('I2C_BUSY', texts.i2cBusy({ device }))
    case 'ENOTSUP':
      return because('I2C_UNSUPPORTED', texts.i2cUnsupported({ path }))
    default:
      return because('I2C_NO_ANSWER', texts.i2cSilent({ device, cause: textOf(cause), adapter }))
  }
}
