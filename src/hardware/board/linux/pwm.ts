/** Hardware PWM through `/sys/class/pwm`. */
import { realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, HerculesError } from '../../../base/errors.ts'
import type { PwmLine, PwmOptions } from '../board.ts'
import { pinsOf } from './device-tree.ts'
import { explain } from './failures.ts'
import { type Host, namesIn, readAttribute } from './host.ts'
import { ensureExported, type Export } from './sysfs-export.ts'
import { texts } from '../texts.ts'

/** Each pin's channel up to the Pi 4 and on the Pi 5, and the `func` that its overlay line needs. */
const PINS = new Map([
  [12, { bcm: 0, rp1: 0, func: 4 }],
  [13, { bcm: 1, rp1: 1, func: 4 }],
  [18, { bcm: 0, rp1: 2, func: 2 }],
  [19, { bcm: 1, rp1: 3, func: 2 }],
])

/** Controllers are found by address: numbers move between kernels, and a Pi 5 has a twin for its fan. */
const CONTROLLERS = [
  { family: 'bcm', device: /20c000\.pwm$/ },
  { family: 'rp1', device: /98000\.pwm$/ },
] as const

const ATTRIBUTES = ['period', 'duty_cycle', 'enable']

/** The line of `config.txt` that connects these pins. There is none for two pins of one channel. */
export function pwmOverlay(gpios: readonly number[]): string | undefined {
  const pins = [...PINS].filter(([gpio]) => gpios.includes(gpio)).sort(([, a], [, b]) => a.bcm - b.bcm)
  if (pins.some(([, { bcm }], index) => bcm === pins[index + 1]?.[1].bcm)) return undefined
  const options = pins.map(([gpio, { func }], second) =>
    second ? `pin2=${gpio},func2=${func}` : `pin=${gpio},func=${func}`,
  )
  return `dtoverlay=${pins.length > 1 ? 'pwm-2chan' : 'pwm'},${options.join(',')}`
}

export function pwmChannel(host: Host, gpio: number): Export {
  const pin = PINS.get(gpio)
  if (!pin) throw new HerculesError('NO_SUCH_PIN', texts.noPwm({ gpio }))
  const overlay = pwmOverlay([gpio]) ?? ''
  const chips = join(host.sys, 'class/pwm')
  for (const name of namesIn(chips, /^pwmchip\d+$/)) {
    const device = realpathSync(join(chips, name, 'device'))
    const controller = CONTROLLERS.find(known => known.device.test(device))
    if (!controller) continue
    // Debian's kernel on a Pi 3 always has the controller, connected to the audio jack.
    const connected = pinsOf(host, device)
    if (connected && !connected.includes(gpio))
      throw new HerculesError('PWM_MISSING', texts.pwmElsewhere({ connected, gpio, overlay }))
    const number = pin[controller.family]
    return { folder: join(chips, name, `pwm${number}`), number, attributes: ATTRIBUTES }
  }
  throw new HerculesError('PWM_MISSING', texts.pwmOff({ overlay }))
}

export async function openPwm(host: Host, channel: Export, options: PwmOptions): Promise<PwmLine> {
  const { folder } = channel
  const period = Math.round(1e9 / options.frequencyHz)
  const highTime = (duty: number): number => Math.round(period * Math.min(Math.max(duty, 0), 1))
  try {
    await ensureExported(channel, host.clock)
    start(folder, period, highTime(options.duty))
  } catch (cause) {
    throw refusal(cause, options) ?? explain(cause, { path: folder, group: 'gpio' })
  }
  return {
    safeWrite: { target: join(folder, 'duty_cycle'), value: String(highTime(options.duty)) },
    write: duty => set(folder, 'duty_cycle', highTime(duty)),
    // The channel stays exported and running: stopping it would change the level.
    close() {},
  }
}

/** The kernel refuses a period of zero or below the high time, so the order depends on the old values. */
function start(folder: string, period: number, highTime: number): void {
  const oldPeriod = Number(readAttribute(join(folder, 'period')))
  if (oldPeriod > period) set(folder, 'duty_cycle', highTime)
  set(folder, 'period', period)
  set(folder, 'duty_cycle', highTime)
  if (readAttribute(join(folder, 'polarity')) !== 'normal') set(folder, 'polarity', 'normal')
  set(folder, 'enable', 1)
}

function set(folder: string, attribute: string, value: number | string): void {
  writeFileSync(join(folder, attribute), String(value))
}

function refusal(cause: unknown, { gpio, frequencyHz }: PwmOptions): HerculesError | undefined {
  if (codeOf(cause) === 'EBUSY') return new HerculesError('PIN_BUSY', texts.pwmBusy({ gpio }), { cause })
  if (codeOf(cause) !== 'EINVAL') return undefined
  const message = texts.badFrequency({ hertz: frequencyHz, gpio })
  return new HerculesError('PIN_REFUSED', message, { cause })
}
