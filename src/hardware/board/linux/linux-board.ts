import type { BoardConfig } from '../../../base/profile/profile.ts'
import { HerculesError } from '../../../base/errors.ts'
import { systemClock } from '../../../base/system-clock.ts'
import type { Board } from '../board.ts'
import { chardevGpio } from './chardev-gpio.ts'
import { OpenDevices } from './open-devices.ts'
import { CHIP_NAME, type Gpio } from './gpio-chip.ts'
import { type Host, namesIn } from './host.ts'
import { openI2c } from './i2c.ts'
import { kernelFiles } from './kernel-files.ts'
import { Lanes } from './lanes.ts'
import { openPwm, pwmChannel } from './pwm.ts'
import { openSerial } from './serial.ts'
import { sysfsChips, sysfsGpio } from './sysfs-gpio.ts'
import { texts } from '../texts.ts'

/** The real hardware. No device is touched and no native module loaded until a method needs it. */
export function linuxBoard(config: BoardConfig, host: Host = thisMachine()): Board {
  const devices = new OpenDevices()
  const lanes = new Lanes()
  return {
    simulated: false,
    files: kernelFiles(lanes),
    async output(gpio, level) {
      const backEnd = chooseGpio(config, host)
      const pin = await devices.pin(gpio, () => backEnd.output(gpio, level))
      const safeWrite = pin.use(line => line.safeWrite)
      return { write: next => pin.use(line => line.write(next)), close: pin.close, safeWrite }
    },
    async input(gpio, options) {
      const backEnd = chooseGpio(config, host)
      const pin = await devices.pin(gpio, () => backEnd.input(gpio, options))
      return { read: () => pin.use(line => line.read()), close: pin.close }
    },
    async pwm(options) {
      needLinux(host, 'PWM')
      const channel = pwmChannel(host, options.gpio)
      const pin = await devices.pin(options.gpio, () => openPwm(host, channel, options), channel.folder)
      const safeWrite = pin.use(line => line.safeWrite)
      return { write: duty => pin.use(line => line.write(duty)), close: pin.close, safeWrite }
    },
    async i2c(bus, address) {
      needLinux(host, 'I²C')
      return devices.port(await openI2c(host, lanes, bus, address))
    },
    serial: async options => devices.port(await openSerial(host, options)),
    close: () => devices.closeAll(),
  }
}

function thisMachine(): Host {
  return { platform: process.platform, dev: '/dev', sys: '/sys', clock: systemClock() }
}

function chooseGpio({ gpio, chip }: BoardConfig, host: Host): Gpio {
  needLinux(host, 'GPIO')
  const hasChardev = namesIn(host.dev, CHIP_NAME).length > 0
  if (hasChardev && gpio !== 'sysfs') return chardevGpio(host, chip)
  const hasSysfs = sysfsChips(host).length > 0
  if (hasSysfs && gpio !== 'chardev') return sysfsGpio(host, chip)
  const message = hasChardev || hasSysfs ? texts.wrongBackEnd({ gpio }) : texts.noGpio
  throw new HerculesError('GPIO_MISSING', message)
}

function needLinux({ platform }: Host, what: string): void {
  if (platform === 'linux') return
  throw new HerculesError('NOT_LINUX', texts.notLinux({ what, platform }))
}
