/** What the firmware told the kernel about the board. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Host, namesIn } from './host.ts'

const BASE = 'firmware/devicetree/base'

/** The pins that a device in `/sys` is connected to. Undefined where the tree does not say. */
export function pinsOf(host: Host, device: string): number[] | undefined {
  const base = join(host.sys, BASE)
  const controller = property(join(base, '__symbols__/gpio'))?.toString().replace('\0', '')
  const handles = cells(join(device, 'of_node/pinctrl-0'))
  if (controller === undefined) return undefined
  const pins = namesIn(join(base, controller), /./)
    .map(name => join(base, controller, name))
    .filter(group => cells(join(group, 'phandle')).some(handle => handles.includes(handle)))
    .flatMap(group => cells(join(group, 'brcm,pins')))
  return pins.length > 0 ? pins : undefined
}

function property(path: string): Buffer | undefined {
  return existsSync(path) ? readFileSync(path) : undefined
}

function cells(path: string): number[] {
  const bytes = property(path) ?? Buffer.alloc(0)
  return Array.from({ length: Math.floor(bytes.length / 4) }, (_, index) => bytes.readUInt32BE(4 * index))
}
