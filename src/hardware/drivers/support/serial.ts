import type { Claim } from '../../../base/profile/driver-shape.ts'
import { optional, scalar } from '../../../base/profile/fields.ts'
import { type Clock, within } from '../../../base/clock.ts'
import { formatDuration } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { SensorContext } from '../../driver.ts'

export interface FrameFormat {
  /** The part's name, for messages. */
  readonly part: string
  readonly header: Uint8Array
  readonly length: number
  readonly intact?: (frame: Buffer) => boolean
  readonly timeoutMs: number
  /** What to check when it is silent, besides TX and RX. */
  readonly advice: string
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
  const message = `"${path.slice(0, 60)}" is not a port. Write its whole path, such as /dev/serial0 or /dev/ttyUSB0.`
  throw new HerculesError('BAD_VALUE', message)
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
    for (
      let at = bytes.indexOf(header);
      at >= 0 && at + length <= bytes.length;
      at = bytes.indexOf(header, at + 1)
    ) {
      const frame = bytes.subarray(at, at + length)
      if (intact(frame)) return this.#found(frame)
    }
  }
}

function noFrame({ part, advice }: FrameFormat, path: string, heard: number): Error {
  if (heard === 0) {
    const message = `The ${part} on ${path} is silent. Check that its TX goes to the Pi's RX and its RX to TX. ${advice}`
    return new HerculesError('SENSOR_MISSING', message)
  }
  return new HerculesError(
    'BAD_READING',
    `${heard} bytes came on ${path}, but no good ${part} frame. Check the ground wire, and that the serial console is off.`,
  )
}

/** Counted from the machine's boot, when a part that it powers was switched on. Restarting the agent costs nothing. */
export function warmingUp(clock: Clock, part: string, warmUpMs: number): Error | undefined {
  const left = warmUpMs - clock.monotonic()
  if (left <= 0) return undefined
  const message = `The ${part} is warming up. Its readings start in ${formatDuration(Math.ceil(left / 1000) * 1000)}.`
  return new HerculesError('WARMING_UP', message)
}
