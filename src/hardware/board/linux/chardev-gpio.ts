/** GPIO through `/dev/gpiochipN`. */
import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { sleep } from '../../../base/clock.ts'
import { codeOf, HerculesError } from '../../../base/errors.ts'
import type { InputLine, InputOptions, Level, OutputLine } from '../board.ts'
import { explain, optionalModule } from './failures.ts'
import { type Chip, CHIP_NAME, chipFor, findChip, type Gpio } from './gpio-chip.ts'
import { gpioKernel, type GpioKernel, type LineConfig } from './gpio-ioctl.ts'
import { type Host, namesIn } from './host.ts'
import { texts } from '../texts.ts'

/** What `gpioinfo` shows as the user of our lines. */
const CONSUMER = 'hercules-edge'
/** A claim waits this long for a busy line, since a keeper holds its lines a moment longer than its agent. */
const KEEPER_WAIT_MS = 1000
const RETRY_MS = 10

const FIX_BY_CONSUMER = new Map([
  [CONSUMER, texts.stopOtherAgent],
  ['sysfs', texts.unexport],
])

export function chardevGpio(host: Host, wanted: string | undefined): Gpio {
  async function claim(gpio: number, config: LineConfig): Promise<[GpioKernel, number]> {
    const paths = namesIn(host.dev, CHIP_NAME).map(name => join(host.dev, name))
    const kernel = await gpioKernel()
    const { path } = chipFor(gpio, readableChips(kernel, paths, wanted), wanted)
    const heldByUs = (): boolean => withChip(path, chip => kernel.consumer(chip, gpio)) === CONSUMER
    const deadline = host.clock.monotonic() + KEEPER_WAIT_MS
    while (heldByUs() && host.clock.monotonic() < deadline) await sleep(host.clock, RETRY_MS)
    return [kernel, withChip(path, chip => request(kernel, chip, gpio, config))]
  }
  return {
    output: async (gpio, level) => outputLine(...(await claim(gpio, outputAt(level))), level),
    async input(gpio, { pull, debounceMs, onChange }) {
      const watch = await watcher()
      return inputLine(...(await claim(gpio, { direction: 'input', pull, debounceMs })), watch, onChange)
    },
  }
}

/** A chip that cannot be opened matters only if it may be the one that is wanted. */
function readableChips(kernel: GpioKernel, paths: string[], wanted: string | undefined): Required<Chip>[] {
  const failures: unknown[] = []
  const chips = paths.flatMap(path => {
    try {
      return [{ path, ...withChip(path, chip => kernel.chipInfo(chip)) }]
    } catch (error) {
      failures.push(error)
      return []
    }
  })
  if (failures.length > 0 && !findChip(chips, wanted)) throw failures[0]
  return chips
}

function withChip<T>(path: string, use: (chip: number) => T): T {
  let chip: number | undefined
  try {
    chip = openSync(path, 'r+')
    return use(chip)
  } catch (error) {
    throw explain(error, { path, group: 'gpio' })
  } finally {
    if (chip !== undefined) closeSync(chip)
  }
}

function request(kernel: GpioKernel, chip: number, gpio: number, config: LineConfig): number {
  try {
    return kernel.request(chip, gpio, CONSUMER, config)
  } catch (cause) {
    if (codeOf(cause) === 'EBUSY') throw heldBy(kernel.consumer(chip, gpio), gpio)
    if (codeOf(cause) !== 'EINVAL') throw cause
    throw new HerculesError('PIN_REFUSED', texts.pinRefused({ gpio, as: config.direction }), { cause })
  }
}

/**
 * Some kernels turn a released output into an input, after a crash too. The pull resistor outlives the
 * claim, so one that pulls towards the level keeps the pin there, if weakly.
 */
function outputAt(level: Level): LineConfig {
  return { direction: 'output', level, pull: level === 1 ? 'up' : 'down' }
}

function outputLine(kernel: GpioKernel, line: number, first: Level): OutputLine {
  let last = first
  return {
    safeWrite: { target: line, value: String(first) },
    write(level) {
      kernel.write(line, level)
      last = level
    },
    close() {
      try {
        if (last !== first) kernel.reconfigure(line, outputAt(last))
      } finally {
        closeSync(line)
      }
    },
  }
}

/** Calls `onReady` while `fd` can be read, until the returned function is called. */
type Watch = (fd: number, onReady: () => void) => () => void

/** epoll waits for all lines on one thread of its own, so it takes none of libuv's and never delays an exit. */
async function watcher(): Promise<Watch> {
  const { Epoll } = (await optionalModule('epoll', 'A GPIO input', import('epoll'))).default
  return (fd, onReady) => {
    const poller = new Epoll(onReady).add(fd, Epoll.EPOLLIN)
    let watching = true
    return () => {
      if (watching) poller.remove(fd)
      watching = false
    }
  }
}

function inputLine(
  kernel: GpioKernel,
  line: number,
  watch: Watch,
  onChange: InputOptions['onChange'],
): InputLine {
  const stopWatching = watch(line, () => edges().forEach(level => onChange(level)))
  function edges(): Level[] {
    try {
      return kernel.edges(line)
    } catch {
      // The chip is gone, and would read as ready for ever, so watching ends. The next read() reports it.
      stopWatching()
      return []
    }
  }
  return {
    read: () => kernel.read(line),
    close() {
      stopWatching()
      closeSync(line)
    },
  }
}

/** Throws if anything but an agent holds the line. It claims nothing. */
export async function checkUnheld(path: string, gpio: number): Promise<void> {
  const kernel = await gpioKernel()
  const consumer = withChip(path, chip => kernel.consumer(chip, gpio))
  if (consumer !== '' && consumer !== CONSUMER) throw heldBy(consumer, gpio)
}

function heldBy(consumer: string, gpio: number): HerculesError {
  const fix = FIX_BY_CONSUMER.get(consumer) ?? texts.freePin
  return new HerculesError('PIN_BUSY', texts.pinHeld({ gpio, consumer, fix }))
}
