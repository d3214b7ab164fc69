import type { Claim } from '../../../base/profile/driver-shape.ts'
import { optional, scalar } from '../../../base/profile/fields.ts'
import { type Clock, within } from '../../../base/clock.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { SensorContext } from '../../driver.ts'
import type { Text } from '../../../base/messages.ts'
import { durationText } from '../../../base/texts.ts'
import { texts } from '../texts.ts'
import { badReading } from './values.ts'

export interface FrameFormat {
  /** The part's name, for messages. */
  readonly part: string
  readonly header: Uint8Array
  readonly length: number
  readonly intact?: (frame: Buffer) => boolean
  readonly timeoutMs: number
  /** What to check when it is silent, besides TX and RX. */
  readonly advice: Text
}

export interface FramedLine {
  /** Sends `request`, if any, and waits for a good frame. Whatever came before this call does not count. */
  next(request?: Uint8Array): Promise<Buffer>
  write(bytes: Uint8Array): Promise<void>
  close(): Promise<void>
}

const BAUD_RATE = 9600

const portPath = scalar('a serial port', path => {
  if (/^\/[^\p{Cc}]{1,200}$/u.test(path)) return path
  throw new HerculesError('BAD_VALUE', texts.notPort({ text: path.slice(0, 60) }))
})

export const serialOptions = { port: optional(portPath, '/dev/serial0') }

export function serialClaims({ port }: { readonly port: string }): Claim[] {
  return [{ type: 'serial', path: port }]
}

export function sumOf(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => sum + byte, 0)
}

/** A serial line that carries frames of one format, in any pieces and with any noise between them. */
export async function openFramedLine(
  { board, clock }: SensorContext,
  path: string,
  format: FrameFormat,
): Promise<FramedLine> {
  const listeners = new Set<(bytes: Buffer) => void>()
  const onData = (bytes: Buffer): void => listeners.forEach(listener => listener(bytes))
  const line = await board.serial({ path, baudRate: BAUD_RATE, onData })
  return {
    async next(request) {
      const scanner = new FrameScanner(format)
      listeners.add(scanner.take)
      try {
        if (request) await line.write(request)
        return await within(clock, format.timeoutMs, scanner.frame, 'No frame came.').catch(() => {
          throw noFrame(format, path, scanner.heard)
        })
      } finally {
        listeners.delete(scanner.take)
      }
    },
    write: bytes => line.write(bytes),
    close: () => line.close(),
  }
}

/** Finds the first good frame in a stream. */
class FrameScanner {
  heard = 0
  readonly frame: Promise<Buffer>
  readonly #format: FrameFormat
  #found: (frame: Buffer) => void = () => {}
  #tail = Buffer.alloc(0)

  constructor(format: FrameFormat) {
    this.#format = format
    this.frame = new Promise(resolve => (this.#found = resolve))
  }

  readonly take = (piece: Buffer): void => {
    const { header, length, intact = () => true } = this.#format
    const bytes = Buffer.concat([this.#tail, piece])
    this.heard += piece.length
    this.#tail = bytes.subarray(1 - length)
    // After a bad frame the search goes on from its second byte: a good one may begin inside it.
    for (let at = bytes.indexOf(header); at >= 0; at = bytes.indexOf(header, at + 1)) {
      const frame = bytes.subarray(at, at + length)
      if (frame.length === length && intact(frame)) return this.#found(frame)
    }
  }
}

function noFrame({ part, advice }: FrameFormat, path: string, heard: number): Error {
  if (heard === 0) return new HerculesError('SENSOR_MISSING', texts.silent({ part, path, advice }))
  return badReading(texts.noFrame({ heard, path, part }))
}

/** Warm-up counts from the machine's boot, when the part got power, so a restart of the agent adds none. */
export function warmingUp(clock: Clock, part: string, warmUpMs: number): Error | undefined {
  const left = warmUpMs - clock.monotonic()
  if (left <= 0) return undefined
  const message = texts.warmingUp({ part, left: durationText(Math.ceil(left / 1000) * 1000) })
  return new HerculesError('WARMING_UP', message)
}
