/** Version 2 of the kernel's GPIO interface. Sizes and offsets follow `<linux/gpio.h>`, little-endian. */
import { constants, readSync } from 'node:fs'
import { getSystemErrorName } from 'node:util'
import { codeOf } from '../../../base/errors.ts'
import type { Level, Pull } from '../board.ts'
import { optionalModule } from './failures.ts'

const NAME_SIZE = 32
const CHIP_INFO = { size: 68, label: 32, lines: 64 }
const LINE_INFO = { size: 256, consumer: 32, offset: 64 }
const REQUEST = { size: 592, offset: 0, consumer: 256, config: 288, lineCount: 560, eventCount: 564, fd: 588 }
const CONFIG = { size: 272, flags: 0, attributeCount: 8, id: 32, value: 40, mask: 48 }
const VALUES = { size: 16, bits: 0, mask: 8 }
const EVENT = { size: 48, id: 8 }

const FLAG = { input: 1 << 2, output: 1 << 3, rising: 1 << 4, falling: 1 << 5 }
const BIAS: Record<Pull, number> = { up: 1 << 8, down: 1 << 9, none: 1 << 10 }
const ATTRIBUTE = { outputValues: 2, debounce: 3 }
const RISING_EDGE = 1
/** How many edges the kernel keeps for a line while the event loop is busy. */
const EVENTS_KEPT = 256

const F_SETFL = 4
const code = (direction: number, number: number, size: number): number =>
  ((direction << 30) | (size << 16) | (0xb4 << 8) | number) >>> 0
const [READ, READ_WRITE] = [2, 3]
const GET_CHIP_INFO = code(READ, 0x01, CHIP_INFO.size)
const GET_LINE_INFO = code(READ_WRITE, 0x05, LINE_INFO.size)
const GET_LINE = code(READ_WRITE, 0x07, REQUEST.size)
const SET_CONFIG = code(READ_WRITE, 0x0d, CONFIG.size)
const GET_VALUES = code(READ_WRITE, 0x0e, VALUES.size)
const SET_VALUES = code(READ_WRITE, 0x0f, VALUES.size)

export type LineConfig =
  | { readonly direction: 'output'; readonly pull: Pull; readonly level: Level }
  | { readonly direction: 'input'; readonly pull: Pull; readonly debounceMs: number }

/** `chip` and `line` are file descriptors. Errors carry the kernel's `code`. */
export interface GpioKernel {
  chipInfo(chip: number): { label: string; lines: number }
  consumer(chip: number, gpio: number): string
  request(chip: number, gpio: number, consumer: string, config: LineConfig): number
  reconfigure(line: number, config: LineConfig): void
  read(line: number): Level
  write(line: number, level: Level): void
  /** Returns the level after each edge since the last call, oldest first, without waiting. */
  edges(line: number): Level[]
}

type SystemCall = (fd: number, command: number, argument: Buffer | number) => void

let loaded: GpioKernel | undefined

export async function gpioKernel(): Promise<GpioKernel> {
  const { default: koffi } = await optionalModule('koffi', 'GPIO', import('koffi'))
  const bind = (name: string): SystemCall => {
    const call = koffi.load(null).func(`int ${name}(int fd, unsigned long command, ...)`)
    return (fd, command, argument) => {
      if (call(fd, command, typeof argument === 'number' ? 'int' : 'void *', argument) >= 0) return
      const errno = getSystemErrorName(-koffi.errno())
      throw Object.assign(new Error(`${errno} from ${name}`), { code: errno })
    }
  }
  return (loaded ??= kernelOver(bind('ioctl'), bind('fcntl')))
}

function kernelOver(ioctl: SystemCall, fcntl: SystemCall): GpioKernel {
  return {
    chipInfo(chip) {
      const info = Buffer.alloc(CHIP_INFO.size)
      ioctl(chip, GET_CHIP_INFO, info)
      return { label: nameAt(info, CHIP_INFO.label), lines: info.readUInt32LE(CHIP_INFO.lines) }
    },
    consumer(chip, gpio) {
      const info = Buffer.alloc(LINE_INFO.size)
      info.writeUInt32LE(gpio, LINE_INFO.offset)
      ioctl(chip, GET_LINE_INFO, info)
      return nameAt(info, LINE_INFO.consumer)
    },
    request(chip, gpio, consumer, config) {
      const request = encodeRequest(gpio, consumer, config)
      ioctl(chip, GET_LINE, request)
      const line = request.readInt32LE(REQUEST.fd)
      fcntl(line, F_SETFL, constants.O_NONBLOCK)
      return line
    },
    reconfigure: (line, config) => ioctl(line, SET_CONFIG, encodeConfig(config)),
    read(line) {
      const values = encodeValues(0)
      ioctl(line, GET_VALUES, values)
      return values.readUInt8(VALUES.bits) === 0 ? 0 : 1
    },
    write: (line, level) => ioctl(line, SET_VALUES, encodeValues(level)),
    edges,
  }
}

function encodeRequest(gpio: number, consumer: string, config: LineConfig): Buffer {
  const request = Buffer.alloc(REQUEST.size)
  request.writeUInt32LE(gpio, REQUEST.offset)
  request.write(consumer, REQUEST.consumer, NAME_SIZE - 1)
  encodeConfig(config).copy(request, REQUEST.config)
  request.writeUInt32LE(1, REQUEST.lineCount)
  request.writeUInt32LE(EVENTS_KEPT, REQUEST.eventCount)
  return request
}

function encodeConfig(config: LineConfig): Buffer {
  const [flags, id, value] =
    config.direction === 'output'
      ? [FLAG.output, ATTRIBUTE.outputValues, config.level]
      : [FLAG.input | FLAG.rising | FLAG.falling, ATTRIBUTE.debounce, Math.round(config.debounceMs * 1000)]
  const bytes = Buffer.alloc(CONFIG.size)
  bytes.writeUInt32LE(flags | BIAS[config.pull], CONFIG.flags)
  bytes.writeUInt32LE(1, CONFIG.attributeCount)
  bytes.writeUInt32LE(id, CONFIG.id)
  bytes.writeUInt32LE(value, CONFIG.value)
  bytes.writeUInt8(1, CONFIG.mask)
  return bytes
}

function encodeValues(level: Level): Buffer {
  const values = Buffer.alloc(VALUES.size)
  values.writeUInt8(level, VALUES.bits)
  values.writeUInt8(1, VALUES.mask)
  return values
}

function edges(line: number): Level[] {
  const events = Buffer.allocUnsafe(EVENT.size * EVENTS_KEPT)
  try {
    const length = readSync(line, events) / EVENT.size
    return Array.from({ length }, (_, i) =>
      events.readUInt32LE(i * EVENT.size + EVENT.id) === RISING_EDGE ? 1 : 0,
    )
  } catch (error) {
    if (codeOf(error) === 'EAGAIN') return []
    throw error
  }
}

function nameAt(bytes: Buffer, start: number): string {
  const [name = ''] = bytes.toString('utf8', start, start + NAME_SIZE).split('\0')
  return name
}
