/** Finds devices that want the same hardware, or a pin that has another job. */
import { askDriver, type Device } from './device.ts'
import type { Claim } from './driver-shape.ts'
import type { Path, Problems } from './problems.ts'
import type { Fault } from './tree.ts'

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
    const job = claim.type === 'gpio' && reserved.get(claim.gpio)
    const fault = job
      ? { code: 'PIN_RESERVED', message: `GPIO${claim.gpio} belongs to ${job}` }
      : (busPin(next, held) ?? granted.map(owner => clash(next, owner)).find(Boolean))
    if (fault) problems.add(next.path, fault)
    else granted.push(next)
  }
}

function claimsOf(device: Device): Held[] {
  const { driver, options, failed } = device
  return (askDriver(device, () => driver.claims?.(options)) ?? []).flatMap(claim => {
    const key = keyOf(claim, device)
    // A claim that may rest on an unreadable option says nothing.
    const sure = claim.type === 'gpio' ? !failed.has(key) : failed.size === 0
    return sure ? [{ device, claim, path: [...device.path, key] }] : []
  })
}

function keyOf(claim: Claim, { options }: Device): string {
  if ('option' in claim) return claim.option
  if (claim.type === 'i2c') return 'address'
  return Object.keys(options).find(key => options[key] === claim.path) ?? 'driver'
}

function reservedPins(held: readonly Held[], console: boolean): Map<number, string> {
  const pins = new Map<number, string>()
  const reserve = (gpios: readonly number[], job: string): void => gpios.forEach(gpio => pins.set(gpio, job))
  reserve([0, 1], 'the EEPROM that identifies a HAT. Choose a free pin.')
  if (console) {
    reserve(
      [14, 15],
      'the serial console. Choose a free pin, or disable it and write "board: { console: off }".',
    )
  }
  for (const { claim, device } of held.toReversed()) {
    const user = `which "${device.id}" uses. Choose a free pin.`
    if (claim.type === 'i2c' && claim.bus === 1) reserve([2, 3], `I²C bus 1, ${user}`)
    if (claim.type === 'serial' && ON_BOARD_SERIAL.test(claim.path))
      reserve([14, 15], `the serial port, ${user}`)
  }
  return pins
}

/** A bus keeps its pin whichever was written first, since it often has it by default. */
function busPin({ claim }: Held, held: readonly Held[]): Fault | undefined {
  if (claim.type !== 'gpio' || claim.shared !== undefined) return undefined
  for (const { claim: bus, device } of held) {
    if (bus.type !== 'gpio' || bus.gpio !== claim.gpio || bus.shared === undefined) continue
    const message = `GPIO${claim.gpio} belongs to the ${bus.shared} bus, which "${device.id}" uses. Choose a free pin.`
    return { code: 'PIN_RESERVED', message }
  }
  return undefined
}

function clash({ claim, device }: Held, { claim: taken, device: owner }: Held): Fault | undefined {
  const by = `"${owner.id}"`
  if (claim.type === 'gpio' && taken.type === 'gpio' && claim.gpio === taken.gpio) {
    if (claim.shared !== undefined && claim.shared === taken.shared) return undefined
    const verb = owner.driver.type === 'output' ? 'drives' : 'is read by'
    return { code: 'PIN_TAKEN', message: `${claim.gpio} already ${verb} ${by}. Choose a free pin.` }
  }
  if (
    claim.type === 'i2c' &&
    taken.type === 'i2c' &&
    claim.bus === taken.bus &&
    claim.address === taken.address
  ) {
    const oneChip = device.driver === owner.driver && claim.part !== undefined
    if (oneChip && claim.part !== taken.part) return undefined
    const what = `${oneChip ? `${claim.part} of ` : ''}0x${claim.address.toString(16)} on I²C bus ${claim.bus}`
    return {
      code: 'ADDRESS_TAKEN',
      message: `${by} already has ${what}. Choose another, or remove one device.`,
    }
  }
  if (claim.type === 'serial' && taken.type === 'serial' && claim.path === taken.path) {
    return { code: 'PORT_TAKEN', message: `${by} already has ${claim.path}. Give each device its own port.` }
  }
  if (claim.type === 'exclusive' && taken.type === 'exclusive' && claim.name === taken.name) {
    return {
      code: 'DEVICE_TAKEN',
      message: `${by} already has ${claim.name}. Give each its own ${claim.option}.`,
    }
  }
  return undefined
}
