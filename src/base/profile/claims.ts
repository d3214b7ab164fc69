/** Finds devices that want the same hardware, or a pin that has another job. */
import { isDeepStrictEqual } from 'node:util'
import { askDriver, type Device } from './device.ts'
import type { Claim } from './driver-shape.ts'
import type { Path, Problems } from './problems.ts'
import type { Fault } from './tree.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

export const ON_BOARD_SERIAL = /^\/dev\/(serial0|ttyAMA0|ttyS[01])$/

interface Held {
  readonly device: Device
  readonly claim: Claim
  /** The key that made the claim. */
  readonly path: Path
}

export function checkClaims(devices: readonly Device[], console: boolean, problems: Problems): void {
  // Of two claims, the one that was written later is the mistake.
  const held = devices
    .flatMap(claimsOf)
    .sort((a, b) => problems.compare(problems.placeOf(a.path), problems.placeOf(b.path)))
  const reserved = reservedPins(held, console)
  const granted: Held[] = []
  for (const next of held) {
    const { claim } = next
    const job = claim.type === 'gpio' && (reserved.get(claim.gpio) ?? busOn(claim, held))
    const fault = job
      ? { code: 'PIN_RESERVED', message: texts.pinReserved({ gpio: claim.gpio, job }) }
      : granted.map(owner => clash(next, owner)).find(Boolean)
    if (fault) problems.add(next.path, fault)
    else granted.push(next)
  }
}

function claimsOf(device: Device): Held[] {
  const { driver, options, failed } = device
  return (askDriver(device, () => driver.claims?.(options)) ?? []).flatMap(claim => {
    const key = keyOf(claim, device)
    // A claim is left out if it may depend on an option that could not be read.
    const sure = claim.type === 'gpio' ? !failed.has(key) : failed.size === 0
    return sure ? [{ device, claim, path: [...device.path, key] }] : []
  })
}

function keyOf(claim: Claim, { options }: Device): string {
  if ('option' in claim) return claim.option
  if (claim.type === 'i2c') return 'address'
  return Object.keys(options).find(key => options[key] === claim.path) ?? 'driver'
}

function reservedPins(held: readonly Held[], console: boolean): Map<number, Text> {
  const pins = new Map<number, Text>()
  const reserve = (gpios: readonly number[], job: Text): void => gpios.forEach(gpio => pins.set(gpio, job))
  reserve([0, 1], texts.hatPin)
  if (console) reserve([14, 15], texts.consolePin)
  for (const { claim, device } of held.toReversed()) {
    const use = (bus: Text): Text => texts.busPin({ bus, id: device.id })
    if (claim.type === 'i2c' && claim.bus === 1) reserve([2, 3], use(texts.i2cBus))
    if (claim.type === 'serial' && ON_BOARD_SERIAL.test(claim.path)) reserve([14, 15], use(texts.serialPort))
  }
  return pins
}

/** A bus wins its pin whichever device was written first, since it often has that pin by default. */
function busOn({ gpio, shared }: Claim & { type: 'gpio' }, held: readonly Held[]): Text | undefined {
  for (const { claim, device } of shared === undefined ? held : []) {
    if (claim.type === 'gpio' && claim.gpio === gpio && claim.shared !== undefined)
      return texts.busPin({ bus: texts.sharedBus({ name: claim.shared }), id: device.id })
  }
  return undefined
}

function clash({ claim, device }: Held, { claim: taken, device: owner }: Held): Fault | undefined {
  const by = owner.id
  if (claim.type === 'gpio' && taken.type === 'gpio' && claim.gpio === taken.gpio) {
    if (claim.shared !== undefined && claim.shared === taken.shared) return undefined
    const drives = owner.driver.type === 'output'
    return { code: 'PIN_TAKEN', message: texts.pinTaken({ gpio: claim.gpio, by, drives }) }
  }
  if (claim.type === 'i2c' && taken.type === 'i2c') {
    if (claim.bus !== taken.bus || claim.address !== taken.address) return undefined
    const oneChip = device.driver === owner.driver && claim.part !== undefined
    if (oneChip && !isDeepStrictEqual(claim.part, taken.part)) return undefined
    const place = { address: claim.address.toString(16), bus: claim.bus, part: (oneChip && claim.part) || '' }
    return { code: 'ADDRESS_TAKEN', message: texts.addressTaken({ by, ...place }) }
  }
  if (claim.type === 'serial' && taken.type === 'serial' && claim.path === taken.path)
    return { code: 'PORT_TAKEN', message: texts.portTaken({ by, name: claim.path }) }
  if (claim.type !== 'exclusive' || taken.type !== 'exclusive') return undefined
  const message = texts.deviceTaken({ by, name: claim.name, option: claim.option })
  return isDeepStrictEqual(claim.name, taken.name) ? { code: 'DEVICE_TAKEN', message } : undefined
}
