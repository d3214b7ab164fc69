/** Checks that a profile's buses exist and may be used, without claiming them or sending anything. */
import { accessSync, closeSync, constants, existsSync, openSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { checkUnheld } from '../../hardware/board/linux/chardev-gpio.ts'
import { type Device, explain } from '../../hardware/board/linux/failures.ts'
import { type Chip, CHIP_NAME, chipFor, findChip } from '../../hardware/board/linux/gpio-chip.ts'
import { gpioKernel } from '../../hardware/board/linux/gpio-ioctl.ts'
import {
  HEADER_BUS,
  HEADER_PORT,
  leadsNowhere,
  leadsToHdmi,
  serialFile,
} from '../../hardware/board/linux/header.ts'
import { type Host, namesIn, readAttribute } from '../../hardware/board/linux/host.ts'
import { findBus } from '../../hardware/board/linux/i2c.ts'
import { pwmChannel } from '../../hardware/board/linux/pwm.ts'
import { sysfsChips } from '../../hardware/board/linux/sysfs-gpio.ts'
import type { Claim } from '../../base/profile/driver-shape.ts'
import type { BoardConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Loaded } from '../../host/profile.ts'
import { attempt, failed, type Finding, type Check, ok, skipped, warning } from '../../base/finding.ts'
import { BOOT_CONFIG } from '../../hardware/board/texts.ts'

/** The kernel drives these sensors' pins, so they are checked by reading the sensors instead. */
const KERNEL_DRIVEN = ['ds18b20', 'dht22']

export async function checkBuses({ profile, drivers }: Loaded, host: Host): Promise<Finding[]> {
  const pins: number[] = []
  const looks = new Map<string, Check>()
  const add = (claim: Claim, driver: string): void => {
    if (claim.type === 'i2c') looks.set(`i2c ${claim.bus}`, () => checkI2c(host, claim.bus))
    if (claim.type === 'serial') looks.set(claim.path, () => checkSerial(host, claim.path))
    if (claim.type !== 'gpio' || KERNEL_DRIVEN.includes(driver)) return
    if (driver === 'pwm') looks.set(`pwm ${claim.gpio}`, () => checkPwm(host, claim.gpio))
    else pins.push(claim.gpio)
  }
  for (const { driver, options } of [...profile.outputs, ...profile.sensors]) {
    for (const claim of drivers.get(driver)?.claims?.(options) ?? []) add(claim, driver)
  }
  if (pins.length > 0) looks.set('gpio', () => checkGpio(profile.board, host, pins))
  return looks.size > 0 ? attempt(...looks.values()) : [skipped('No device needs a pin or a port.')]
}

async function checkI2c(host: Host, bus: number): Promise<Finding> {
  const { adapter, path } = await findBus(host, bus)
  if (!leadsToHdmi(host, adapter)) return ok(`I²C bus ${bus} can be used, as ${path}.`)
  return warning(
    `I²C bus ${bus} is an HDMI socket's. For the header's pins 3 and 5, write bus ${HEADER_BUS}.`,
  )
}

/** Checks only the port's device file, because opening a port can reset the device on it. */
function checkSerial(host: Host, port: string): Finding {
  const file = serialFile(host, port)
  if (!existsSync(file)) {
    const fix = `Plug in its adapter, or enable the header's port in ${BOOT_CONFIG}: see docs/reference/hardware.md#enabling-buses.`
    return failed(`There is no ${port}. ${fix}`)
  }
  if (leadsNowhere(host, file))
    return failed(`${port} does not lead to the header on this Pi. Write "port: ${HEADER_PORT}".`)
  const path = realpathSync(file)
  const consoles = join(host.sys, 'class/tty/console/active')
  if (existsSync(consoles) && readAttribute(consoles).split(' ').includes(basename(path))) {
    const fix = 'Remove its "console=" from /boot/firmware/cmdline.txt and reboot.'
    return failed(`The serial console is on ${port}, and would take the sensor's bytes. ${fix}`)
  }
  needWritable({ path, group: 'dialout' })
  return ok(`${port} can be used${path === port ? '' : `, as ${path}`}.`)
}

function checkPwm(host: Host, gpio: number): Finding {
  needWritable({ path: join(dirname(pwmChannel(host, gpio).folder), 'export'), group: 'gpio' })
  return ok(`GPIO${gpio} has hardware PWM.`)
}

async function checkGpio(config: BoardConfig, host: Host, pins: readonly number[]): Promise<Finding> {
  const paths = config.gpio === 'sysfs' ? [] : namesIn(host.dev, CHIP_NAME).map(name => join(host.dev, name))
  const chips = paths.length > 0 ? await chardevChips(paths, config.chip) : usableSysfsChips(config, host)
  const [chip] = pins.map(gpio => chipFor(gpio, chips, config.chip))
  if (paths.length > 0 && chip?.path) for (const gpio of pins) await checkUnheld(chip.path, gpio)
  return ok(
    `GPIO ${pins.toSorted((a, b) => a - b).join(', ')} on ${chip?.label} can be used. No output was moved.`,
  )
}

function usableSysfsChips({ gpio }: BoardConfig, host: Host): Chip[] {
  const chips = gpio === 'chardev' ? [] : sysfsChips(host)
  if (chips.length === 0) {
    const fix = gpio === 'auto' ? 'Run on a Raspberry Pi, or add --simulate.' : 'Set board.gpio to auto.'
    throw new HerculesError('GPIO_MISSING', `No GPIO chip was found. ${fix}`)
  }
  needWritable({ path: join(host.sys, 'class/gpio/export'), group: 'gpio' })
  return chips
}

async function chardevChips(paths: readonly string[], wanted: string | undefined): Promise<Chip[]> {
  const kernel = await gpioKernel()
  const chips: Chip[] = []
  let refusal: HerculesError | undefined
  for (const path of paths) {
    let fd: number | undefined
    try {
      fd = openSync(path, 'r+')
      chips.push({ path, ...kernel.chipInfo(fd) })
    } catch (error) {
      refusal ??= explain(error, { path, group: 'gpio' })
    } finally {
      if (fd !== undefined) closeSync(fd)
    }
  }
  if (refusal && !findChip(chips, wanted)) throw refusal
  return chips
}

function needWritable(device: Device): void {
  try {
    accessSync(device.path, constants.W_OK)
  } catch (error) {
    throw explain(error, device)
  }
}
