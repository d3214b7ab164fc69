/** What a profile needs from the firmware: its buses, and each output at its safe level before Linux starts. */
import * as v from 'valibot'
import { pwmOverlay } from '../../hardware/board/linux/pwm.ts'
import { ON_BOARD_SERIAL } from '../../base/profile/claims.ts'
import type { BootConfig } from './boot-config.ts'
import type { Loaded } from '../../host/profile.ts'

const OVERLAYS: Readonly<Record<string, string>> = { ds18b20: 'w1-gpio', dht22: 'dht11' }
const NO_CONSOLE = v.object({ board: v.object({ console: v.literal(false) }) })

export function bootConfigOf({ profile, drivers, resolved }: Loaded, notes: string[]): BootConfig {
  // Its numbers are another chip's lines, not the header's pins.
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
    // The video overlay has an `audio` too, and would take the line. As the first overlay, the empty one would drop a HAT's.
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
    // A servo's position takes pulses. Without any, it stays where it is.
    const active = safe && mode !== 'servo'
    return `gpio=${Number(gpio)}=op,${active === activeLow ? 'dl' : 'dh'}`
  })
}
