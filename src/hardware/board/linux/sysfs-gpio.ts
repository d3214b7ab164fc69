/** GPIO through `/sys/class/gpio` and onoff. */
import { closeSync, existsSync, openSync, realpathSync, writeFileSync, writeSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Gpio as Pin } from 'onoff'
import type { Cancel, Clock } from '../../../base/clock.ts'
import { codeOf, HerculesError } from '../../../base/errors.ts'
import type { InputLine, InputOptions, Level, OutputLine, Pull } from '../board.ts'
import { explain, optionalModule } from './failures.ts'
import { type Chip, CHIP_NAME, chipFor, type Gpio } from './gpio-chip.ts'
import { type Host, namesIn, readAttribute } from './host.ts'
import { ensureExported } from './sysfs-export.ts'
import { texts } from '../texts.ts'

export interface SysfsChip extends Chip {
  /** sysfs numbers the lines of all chips in one row; this chip's line 0 has this number. */
  readonly base: number
}

export function sysfsChips(host: Host): SysfsChip[] {
  return namesIn(classFolder(host), CHIP_NAME).map(name => {
    const folder = join(classFolder(host), name)
    const device = deviceName(join(folder, 'device'))
    return {
      label: readAttribute(join(folder, 'label')),
      base: Number(readAttribute(join(folder, 'base'))),
      lines: Number(readAttribute(join(folder, 'ngpio'))),
      path: device && join(host.dev, device),
    }
  })
}

export function sysfsGpio(host: Host, wanted: string | undefined): Gpio {
  /** Exports and configures a pin, and then opens it. */
  async function claim<Line>(
    gpio: number,
    direction: 'high' | 'low' | 'in',
    open: (pin: { number: number; value: string }) => Line,
  ): Promise<Line> {
    const number = chipFor(gpio, sysfsChips(host), wanted).base + gpio
    const folder = join(classFolder(host), `gpio${number}`)
    try {
      await ensureExported({ folder, number, attributes: ['direction', 'value', 'active_low'] }, host.clock)
      // The direction is set here, because onoff hides failures on a pin that is already exported.
      configure(folder, direction)
      return open({ number, value: join(folder, 'value') })
    } catch (error) {
      if (codeOf(error) !== 'EBUSY') throw explain(error, { path: folder, group: 'gpio' })
      throw new HerculesError('PIN_BUSY', texts.pinBusy({ gpio }))
    }
  }
  return {
    output: (gpio, level) =>
      claim(gpio, level === 1 ? 'high' : 'low', ({ value }) => outputLine(value, level)),
    async input(gpio, options) {
      refusePull(gpio, options.pull)
      const onoff = await optionalModule('onoff', 'A GPIO input through sysfs', import('onoff'))
      const asItIs = { reconfigureDirection: false }
      const pin = await claim(gpio, 'in', ({ number }) => new onoff.Gpio(number, 'in', undefined, asItIs))
      return inputLine(pin, options, host.clock)
    },
  }
}

function classFolder(host: Host): string {
  return join(host.sys, 'class/gpio')
}

/** A chip's `device` link leads to its character device, or to the parent of that. */
function deviceName(link: string): string | undefined {
  if (!existsSync(link)) return undefined
  const own = basename(realpathSync(link))
  const names = CHIP_NAME.test(own) ? [own] : namesIn(link, CHIP_NAME)
  return names.length === 1 ? names[0] : undefined
}

/** Undoes what an earlier user may have left. "high" and "low" set direction and level in one step. */
function configure(folder: string, direction: string): void {
  const edge = join(folder, 'edge')
  if (existsSync(edge) && readAttribute(edge) !== 'none') writeFileSync(edge, 'none')
  writeFileSync(join(folder, 'direction'), direction)
  writeFileSync(join(folder, 'active_low'), '0')
}

/** Writes an output's file directly, since onoff closes a pin by unexporting it, which lets it float. */
function outputLine(target: string, safe: Level): OutputLine {
  const file = openSync(target, 'r+')
  return {
    write: level => void writeSync(file, String(level), 0),
    close: () => closeSync(file),
    safeWrite: { target, value: String(safe) },
  }
}

function refusePull(gpio: number, pull: Pull): void {
  if (pull === 'none') return
  throw new HerculesError('PULL_UNSUPPORTED', texts.noPull({ gpio, up: pull === 'up' }))
}

/** Debounces without onoff, whose timer outlives the pin and then reads a closed file. */
function inputLine(pin: Pin, { debounceMs, onChange }: InputOptions, clock: Clock): InputLine {
  pin.setEdge('both')
  let seen: Level = pin.readSync()
  let steady = seen
  let cancel: Cancel | undefined
  function settle(): void {
    if (seen === steady) return
    steady = seen
    onChange(steady)
  }
  function observe(level: Level): void {
    seen = level
    cancel?.()
    if (debounceMs > 0) cancel = clock.after(debounceMs, settle)
    else settle()
  }
  pin.watch((_, level) => observe(level))
  return {
    read() {
      // Reading clears the kernel's notice of an edge, so the edge is handled here.
      const level = pin.readSync()
      if (level !== seen) observe(level)
      return steady
    },
    close() {
      cancel?.()
      pin.unexport()
    },
  }
}
