/** Our block of the firmware's `config.txt`. Every line outside it stays as it is. */
import type { TargetPi } from './machine.ts'
import * as v from 'valibot'
import { pwmOverlay } from '../../hardware/board/linux/pwm.ts'
import { ON_BOARD_SERIAL } from '../../base/profile/claims.ts'
import type { Loaded } from '../../host/profile.ts'

const CONFIG = '/boot/firmware/config.txt'
const CMDLINE = '/boot/firmware/cmdline.txt'
/** Debian regenerates config.txt and cmdline.txt at each kernel upgrade, from this and its `-custom` twin. */
const DEBIAN_DEFAULTS = '/etc/default/raspi-firmware'
/**
 * Debian says that a Pi 4's mini UART needs GPU_FREQ=360 to keep its speed. These are the lines which that
 * setting writes; the setting itself would take effect only at the next kernel upgrade.
 */
const STEADY_UART = ['[pi4]', 'core_freq=360', '[all]']

const BEGIN = '# BEGIN hercules-edge: written from the profile. Put your own lines outside this block.'
const END = '# END hercules-edge'
const BLOCK =
  /^# BEGIN hercules-edge.*\r?\n(?:(?!# BEGIN hercules-edge).*\r?\n)*?# END hercules-edge.*(?:\r?\n)?/gm

const OVERLAYS: Readonly<Record<string, string>> = { ds18b20: 'w1-gpio', dht22: 'dht11' }
const NO_CONSOLE = v.object({ board: v.object({ console: v.literal(false) }) })

interface BootConfig {
  readonly lines: readonly string[]
  /** A sensor is on the header's serial port. */
  readonly serial: boolean
  /** The profile needs GPIO14 and GPIO15, which the serial console has by default. */
  readonly noConsole: boolean
}

/** Returns whether the firmware has something new to read. */
export function applyBootConfig(machine: TargetPi, { lines, serial, noConsole }: BootConfig): boolean {
  const read = (): string => `${machine.read(CONFIG)}${machine.read(CMDLINE)}`
  const before = read()
  const onDebian = machine.has(DEBIAN_DEFAULTS)
  // `[all]` ends whichever board's section comes before it.
  const block = lines.length > 0 ? ['[all]', ...lines, ...(onDebian && serial ? STEADY_UART : [])] : []
  if (onDebian) {
    const custom = `${DEBIAN_DEFAULTS}-custom`
    machine.write(custom, withBlock(machine.read(custom) ?? '', block))
    if (noConsole) machine.edit(DEBIAN_DEFAULTS, text => withBlock(text, ['CONSOLES="tty0"']))
  }
  if (noConsole) machine.edit(CMDLINE, line => line.replace(/\bconsole=(serial0|ttyAMA0|ttyS[01])\S* ?/g, ''))
  machine.edit(CONFIG, text => withBlock(text, block))
  return read() !== before
}

/** Lists overlays that are not installed, since the firmware skips those without a word. */
export function missingOverlays(machine: TargetPi, { lines }: BootConfig): string[] {
  const names = new Set(lines.flatMap(line => /^dtoverlay=([\w-]+)/.exec(line)?.[1] ?? []))
  return [...names].filter(
    name => machine.has(CONFIG) && !machine.has(`/boot/firmware/overlays/${name}.dtbo`),
  )
}

/** Writes our block in its old place, so that the owner's lines below it still override it. */
function withBlock(text: string, lines: readonly string[]): string {
  const block = lines.length > 0 ? `${[BEGIN, ...lines, END].join('\n')}\n` : ''
  if (text.match(BLOCK)) return text.replace(BLOCK, old => (old.replaceAll('\r', '') === block ? old : block))
  return block && text && !text.endsWith('\n') ? `${text}\n${block}` : text + block
}

/** What a profile needs from the firmware: its buses, and each output at its safe level before Linux starts. */
export function bootConfigOf({ profile, drivers, resolved }: Loaded, notes: string[]): BootConfig {
  // With another GPIO chip, the profile's numbers are that chip's lines and not the header's pins.
  if (profile.board.chip !== undefined && !/^pinctrl-|^\/dev\/gpiochip0$/.test(profile.board.chip)) {
    notes.push('The profile names a GPIO chip of its own, so config.txt sets no pin or bus for it.')
    return { lines: [], serial: false, noConsole: false }
  }
  const claims = [...profile.outputs, ...profile.sensors].flatMap(({ driver, options }) =>
    (drivers.get(driver)?.claims?.(options) ?? []).map(claim => ({ ...claim, driver })),
  )
  const pins = claims.filter(claim => claim.type === 'gpio')
  const buses = new Set(claims.flatMap(claim => (claim.type === 'i2c' ? claim.bus : [])))
  const serial = claims.some(claim => claim.type === 'serial' && ON_BOARD_SERIAL.test(claim.path))
  const pwmPins = pins.flatMap(({ driver, gpio }) => (driver === 'pwm' ? gpio : []))
  const pwm = pwmPins.length > 0 ? pwmOverlay(pwmPins) : ''
  if (pwm === undefined)
    notes.push(`No one overlay gives PWM to GPIO ${pwmPins.join(', ')}. Use 12 or 18, and 13 or 19.`)
  for (const bus of buses) if (bus !== 1) notes.push(`Enable I²C bus ${bus} in config.txt yourself.`)

  const lines = [
    ...safeLevels(profile, notes),
    ...(buses.has(1) ? ['dtparam=i2c_arm=on'] : []),
    ...(serial ? ['enable_uart=1', '[pi5]', 'dtparam=uart0=on', '[all]'] : []),
    ...(pins.some(({ gpio }) => gpio === 14 || gpio === 15) ? ['enable_uart=0'] : []),
    // The empty overlay keeps `audio` from applying to the video overlay. If first, it would drop a HAT's.
    ...(pwm ? [pwm, 'dtoverlay=', 'dtparam=audio=off'] : []),
    ...new Set(
      pins.flatMap(({ driver, gpio }) =>
        OVERLAYS[driver] ? `dtoverlay=${OVERLAYS[driver]},gpiopin=${gpio}` : [],
      ),
    ),
  ]
  return { lines, serial, noConsole: serial || v.is(NO_CONSOLE, resolved) }
}

function safeLevels({ outputs }: Loaded['profile'], notes: string[]): string[] {
  return outputs.flatMap(({ id, driver, safe, options: { gpio, activeLow, mode } }) => {
    if (driver !== 'relay' && driver !== 'pwm') {
      notes.push(`"${id}" has a driver of your own, so config.txt holds no safe level for it.`)
      return []
    }
    // A servo starts inactive: a steady level cannot set its position, and without pulses it stays put.
    const active = safe && mode !== 'servo'
    return `gpio=${Number(gpio)}=op,${active === activeLow ? 'dl' : 'dh'}`
  })
}
