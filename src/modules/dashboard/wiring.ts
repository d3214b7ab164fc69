import type { Claim, DriverShape } from '../../base/profile/driver-shape.ts'
import { word } from '../../base/messages.ts'
import type { Lead, PartWiring, Rail } from '../../base/profile/part-wiring.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { ON_BOARD_SERIAL } from '../../base/profile/claims.ts'
import type { Pin, PinUse, WiredDevice, Wiring } from './wiring-views.ts'

type Position = number | Rail

/** Pins 1 to 40, which are the same on every 40-pin Pi. A number is a GPIO's BCM number. */
// prettier-ignore
const HEADER: readonly Position[] = [
  '3v3', '5v', 2, '5v', 3, 'ground', 4, 14, 'ground', 15,
  17, 18, 27, 'ground', 22, 23, '3v3', 24, 10, 'ground',
  9, 25, 11, 8, 'ground', 7, 0, 1, 5, 'ground',
  6, 12, 13, 'ground', 19, 16, 26, 20, 'ground', 21,
]

interface Wire {
  readonly gpio: number
  readonly role: PinUse['role']
}

export function wiringOf(
  profile: BaseProfile,
  drivers: ReadonlyMap<string, DriverShape>,
  language: string,
): Wiring {
  const wired = [...profile.outputs, ...profile.sensors].map(config => {
    const { id, driver, options } = config
    const type: WiredDevice['type'] = 'channels' in config ? 'sensor' : 'output'
    const claims = drivers.get(driver)?.claims?.(options) ?? []
    const wires = claims.flatMap(claim => wiresOf(claim, type))
    const safe = 'safe' in config && config.safe
    const alarm = 'kind' in config && config.kind === 'alarm'
    const { leads, notes = [] } = drivers.get(driver)?.wiring?.(options, { safe, alarm }) ?? signalsOf(claims)
    const device: WiredDevice = {
      id,
      driver,
      type,
      pins: wires.map(({ gpio }) => pinOf(gpio)),
      address: claims.map(claim => addressOf(claim, language)).find(Boolean),
      activeLow: typeof options.activeLow === 'boolean' ? options.activeLow : undefined,
      leads: leads.map(lead => ({ ...lead, pin: placeOf(lead, wires, claims) })),
      notes,
    }
    return { device, wires }
  })
  const pins = HEADER.map((gpio, index): Pin => {
    if (typeof gpio === 'string') return { pin: index + 1, kind: gpio, uses: [] }
    const uses = wired.flatMap(({ device, wires }) =>
      wires.filter(wire => wire.gpio === gpio).map(({ role }) => ({ device: device.id, role })),
    )
    return { pin: index + 1, kind: 'gpio', gpio, reserved: gpio <= 1 ? 'eeprom' : undefined, uses }
  })
  return { pins, devices: wired.map(({ device }) => device) }
}

function pinOf(gpio: number): number {
  return HEADER.indexOf(gpio) + 1
}

function placeOf({ to }: Lead, wires: readonly Wire[], claims: readonly Claim[]): number | undefined {
  if (typeof to === 'number') return pinOf(to) || undefined
  const bus = wires.find(({ role }) => role === to)
  if (bus) return pinOf(bus.gpio)
  // A part on a USB adapter is powered by the adapter.
  if (wires.length === 0 && claims.some(({ type }) => type === 'serial')) return undefined
  const signal = wires[0] ? pinOf(wires[0].gpio) : 1
  const rail = HEADER.flatMap((position, index) => (position === to ? [index + 1] : []))
  return rail.sort((a, b) => Math.abs(a - signal) - Math.abs(b - signal))[0]
}

/** Derives a part's wiring from the pins that it claims, when its driver does not describe the wiring. */
function signalsOf(claims: readonly Claim[]): PartWiring {
  const leads = claims.flatMap((claim): Lead[] => {
    if (claim.type === 'gpio') return [{ name: claim.option, to: claim.gpio }]
    if (claim.type === 'i2c')
      return [
        { name: 'SDA', to: 'sda' },
        { name: 'SCL', to: 'scl' },
      ]
    if (claim.type === 'serial')
      return [
        { name: 'RX', to: 'tx' },
        { name: 'TX', to: 'rx' },
      ]
    return []
  })
  return { leads, notes: leads.length > 0 ? ['undeclared'] : [] }
}

/** I²C buses and serial ports other than those handled here have no fixed pins, so they get no wires. */
function wiresOf(claim: Claim, type: WiredDevice['type']): Wire[] {
  if (claim.type === 'gpio') {
    const own = type === 'output' ? 'output' : 'input'
    return [{ gpio: claim.gpio, role: claim.shared === '1-Wire' ? '1-wire' : own }]
  }
  if (claim.type === 'i2c' && claim.bus === 1)
    return [
      { gpio: 2, role: 'sda' },
      { gpio: 3, role: 'scl' },
    ]
  if (claim.type === 'serial' && ON_BOARD_SERIAL.test(claim.path))
    return [
      { gpio: 14, role: 'tx' },
      { gpio: 15, role: 'rx' },
    ]
  return []
}

function addressOf(claim: Claim, language: string): string | undefined {
  if (claim.type === 'serial') return claim.path
  if (claim.type !== 'i2c') return undefined
  return [`I²C ${claim.bus}`, `0x${claim.address.toString(16)}`, word(claim.part ?? '', language)]
    .filter(Boolean)
    .join(', ')
}
