/** Our block of the firmware's `config.txt`. Every line outside it stays as it is. */
import type { Machine } from './machine.ts'

const CONFIG = '/boot/firmware/config.txt'
const CMDLINE = '/boot/firmware/cmdline.txt'
/** Debian writes both files anew at each kernel upgrade, from this one and its `-custom` twin. */
const DEBIAN_DEFAULTS = '/etc/default/raspi-firmware'
/**
 * What Debian's GPU_FREQ=360 writes, which it says that a Pi 4's mini UART needs to keep its speed.
 * The setting itself would wait for the next kernel upgrade.
 */
const STEADY_UART = ['[pi4]', 'core_freq=360', '[all]']

const BEGIN = '# BEGIN hercules-edge: written from the profile. Put your own lines outside this block.'
const END = '# END hercules-edge'
const BLOCK =
  /^# BEGIN hercules-edge.*\r?\n(?:(?!# BEGIN hercules-edge).*\r?\n)*?# END hercules-edge.*(?:\r?\n)?/gm

export interface BootConfig {
  readonly lines: readonly string[]
  /** A sensor is on the header's serial port. */
  readonly serial: boolean
  /** The profile needs GPIO14 and GPIO15, which the serial console has by default. */
  readonly noConsole: boolean
}

/** Returns whether the firmware has something new to read. */
export function applyBootConfig(machine: Machine, { lines, serial, noConsole }: BootConfig): boolean {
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

/** The firmware skips an overlay that it cannot find, and says nothing. */
export function missingOverlays(machine: Machine, { lines }: BootConfig): string[] {
  const names = new Set(lines.flatMap(line => /^dtoverlay=([\w-]+)/.exec(line)?.[1] ?? []))
  return [...names].filter(
    name => machine.has(CONFIG) && !machine.has(`/boot/firmware/overlays/${name}.dtbo`),
  )
}

/** A block stays where it is, so that the owner's lines below it still have the last word. */
function withBlock(text: string, lines: readonly string[]): string {
  const block = lines.length > 0 ? `${[BEGIN, ...lines, END].join('\n')}\n` : ''
  if (text.match(BLOCK)) return text.replace(BLOCK, old => (old.replaceAll('\r', '') === block ? old : block))
  return block && text && !text.endsWith('\n') ? `${text}\n${block}` : text + block
}
