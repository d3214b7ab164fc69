/**
 * Which of the kernel's buses and ports lead to a Pi's header. Their numbers differ between boards and
 * kernels, but a controller's address, which its device is named after, does not.
 */
import { existsSync, realpathSync } from 'node:fs'
import { basename, join } from 'node:path'
import { HerculesError } from '../../../base/errors.ts'
import { type Host, namesIn } from './host.ts'
import { texts } from '../texts.ts'

/** What profiles call the header's I²C bus and serial port, as Raspberry Pi's own manuals do. */
export const HEADER_BUS = 1
export const HEADER_PORT = '/dev/serial0'

const I2C = {
  header: /(804000|1f00074000)\.i2c\/i2c-\d+$/,
  hdmi: /(805000|fef04500|fef09500|107d508200|107d508280)\.i2c\//,
  /** This bus serves the HAT's EEPROM, the camera and the display. */
  firmware: /205000\.i2c\//,
}

const UART = {
  pi5Header: /\/1f00030000\.serial\//,
  pi5Debug: /\/107d001000\.serial\//,
  mini: /215040\.serial\//,
  /** These are the ports that Bluetooth may use, and the `ttyS` names with no hardware behind them. */
  onBoard: /(201000|215040|107d50c000)\.serial\/|\/serial8250\//,
}

/** The kernel's number for a profile's bus. Debian's kernel on a Pi 4 gives number 1 to an HDMI socket. */
export function i2cAdapter(host: Host, bus: number): number {
  if (bus !== HEADER_BUS) return bus
  const adapters = i2cAdapters(host)
  const header = nameOf(adapters, I2C.header)
  if (header) return Number(header.slice('i2c-'.length))
  // An owner may have put a software bus in the controller's place, and other boards have other controllers.
  const device = adapters.get(`i2c-${bus}`) ?? ''
  if (I2C.hdmi.test(device) || I2C.firmware.test(device)) throw headerBusMissing()
  return bus
}

export function headerBusMissing(): HerculesError {
  return new HerculesError('I2C_MISSING', texts.i2cOff)
}

export function leadsToHdmi(host: Host, adapter: number): boolean {
  return I2C.hdmi.test(i2cAdapters(host).get(`i2c-${adapter}`) ?? '')
}

/** The file of a profile's port. A Pi 5's `/dev/serial0` is its debug connector, and plain Debian has none. */
export function serialFile(host: Host, path: string): string {
  if (path !== HEADER_PORT) return path
  const file = headerPort(host)
  if (file) return file
  throw new HerculesError('SERIAL_MISSING', texts.serialOff)
}

/** Whether a port is one of a Pi's own, and yet not the one on its pins. */
export function leadsNowhere(host: Host, file: string): boolean {
  const name = basename(realpathSync(file))
  const header = headerPort(host)
  const isHeader = header === undefined || basename(realpathSync(header)) === name
  return !isHeader && UART.onBoard.test(ttys(host).get(name) ?? '')
}

function headerPort(host: Host): string | undefined {
  const ports = ttys(host)
  const fileOf = (name: string | undefined): string | undefined => name && join(host.dev, name)
  const onPi5 = nameOf(ports, UART.pi5Header)
  if (onPi5 || nameOf(ports, UART.pi5Debug)) return fileOf(onPi5)
  // The link follows the overlays that swap the header's UART with Bluetooth's.
  const link = join(host.dev, basename(HEADER_PORT))
  return existsSync(link) ? link : fileOf(nameOf(ports, UART.mini))
}

function i2cAdapters(host: Host): Map<string, string> {
  return devicesIn(join(host.sys, 'bus/i2c/devices'), /^i2c-\d+$/)
}

function ttys(host: Host): Map<string, string> {
  return devicesIn(join(host.sys, 'class/tty'), /^tty(AMA|S)\d+$/)
}

/** Maps each device's name to its path in the kernel's tree of devices. */
function devicesIn(folder: string, pattern: RegExp): Map<string, string> {
  return new Map(namesIn(folder, pattern).map(name => [name, realpathSync(join(folder, name))]))
}

function nameOf(devices: ReadonlyMap<string, string>, place: RegExp): string | undefined {
  return [...devices].find(([, path]) => place.test(path))?.[0]
}
