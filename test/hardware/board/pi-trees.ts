/**
 * `/sys` and `/dev` as each Pi has them under each kernel. The controllers, their addresses and their
 * aliases follow the device trees of Debian 13's kernel and of Raspberry Pi's. No real board was listed.
 */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { scratchFolder } from '../../support/storage.ts'

const RP1 = 'axi/1000120000.pcie'
const PI5 = 'soc@107c000000'

/** Debian's trees have no I²C aliases, so adapters are numbered as their drivers load. */
const debianPi3 = {
  i2c: { 0: 'soc/3f205000.i2c', 1: 'soc/3f804000.i2c', 2: 'soc/3f805000.i2c' },
  tty: { ttyS0: 'serial8250', ttyS1: 'soc/3f215040.serial' },
}
const raspiosPi3 = {
  i2c: { 1: 'soc/3f804000.i2c', 2: 'soc/3f805000.i2c' },
  tty: { ttyS0: 'soc/3f215040.serial' },
  serial0: 'ttyS0',
}

/** With I²C and the UART enabled on the header. `bus` and `port` are the ones that lead there. */
export const PIS = {
  'Pi 3, Debian': { ...debianPi3, bus: 1, port: 'ttyS1' },
  'Zero 2 W, Debian': { ...debianPi3, bus: 1, port: 'ttyS1' },
  'Pi 4, Debian': {
    i2c: {
      0: 'soc/fef04500.i2c',
      1: 'soc/fef09500.i2c',
      2: 'soc/fe205000.i2c',
      3: 'soc/fe804000.i2c',
      4: 'soc/fe205000.i2c/i2c-2',
      5: 'soc/fe205000.i2c/i2c-2',
    },
    tty: { ttyS0: 'serial8250', ttyS1: 'soc/fe215040.serial' },
    bus: 3,
    port: 'ttyS1',
  },
  /** Its kernel does not know the RP1 chip, which has the header. */
  'Pi 5, Debian': { i2c: {}, tty: { ttyS0: 'serial8250', ttyAMA10: `${PI5}/107d001000.serial` } },
  'Pi 3, Raspberry Pi OS': { ...raspiosPi3, bus: 1, port: 'ttyS0' },
  'Zero 2 W, Raspberry Pi OS': { ...raspiosPi3, bus: 1, port: 'ttyS0' },
  'Pi 4, Raspberry Pi OS': {
    i2c: { 1: 'soc/fe804000.i2c', 20: 'soc/fef04500.i2c', 21: 'soc/fef09500.i2c' },
    tty: { ttyS0: 'soc/fe215040.serial' },
    serial0: 'ttyS0',
    bus: 1,
    port: 'ttyS0',
  },
  'Pi 5, Raspberry Pi OS': {
    i2c: { 1: `${RP1}/1f00074000.i2c`, 13: `${PI5}/107d508200.i2c`, 14: `${PI5}/107d508280.i2c` },
    tty: { ttyAMA0: `${RP1}/1f00030000.serial`, ttyAMA10: `${PI5}/107d001000.serial` },
    serial0: 'ttyAMA10',
    bus: 1,
    port: 'ttyAMA0',
  },
}

/** The same board before its header's buses are enabled. */
export function switchedOff({ i2c, tty, serial0, bus, port }) {
  const without = (devices, name) => Object.fromEntries(Object.entries(devices).filter(([it]) => it !== name))
  return { i2c: without(i2c, String(bus)), tty: without(tty, port), serial0: serial0 !== port && serial0 }
}

const cells = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer).swap32()

/** Returns the folder that holds `sys` and `dev`. `pwmPins` are those that the device tree gives the PWM controller. */
export function plant({ i2c, tty, serial0, pwmPins, consoles = 'tty1' }) {
  const root = scratchFolder()
  const within = path => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    return join(root, path)
  }
  const put = (path, content = '') => writeFileSync(within(path), content)
  const link = (path, target) => symlinkSync(join(root, target), within(path))
  function add(folder, name, device) {
    put(`dev/${name}`)
    put(`sys/devices/platform/${device}/${name}/uevent`)
    link(`sys/${folder}/${name}`, `sys/devices/platform/${device}/${name}`)
  }
  for (const [number, device] of Object.entries(i2c)) add('bus/i2c/devices', `i2c-${number}`, device)
  for (const [name, device] of Object.entries<string>(tty)) {
    const controller = device.split('/').at(-1)
    add('class/tty', name, `${device}/${controller}:0/${controller}:0.0/tty`)
  }
  put('sys/class/tty/console/active', `${consoles}\n`)
  if (serial0) link('dev/serial0', `dev/${serial0}`)
  if (!pwmPins) return root

  const [tree, device] = ['sys/firmware/devicetree/base', 'sys/devices/platform/soc/3f20c000.pwm']
  put(`${tree}/__symbols__/gpio`, '/soc/gpio@7e200000\0')
  put(`${tree}/soc/gpio@7e200000/compatible`, 'brcm,bcm2835-gpio\0')
  for (const pin of [12, 18, 40, 41]) {
    put(`${tree}/soc/gpio@7e200000/pwm-gpio${pin}/phandle`, cells(100 + pin))
    put(`${tree}/soc/gpio@7e200000/pwm-gpio${pin}/brcm,pins`, cells(pin))
  }
  put(`${tree}/soc/pwm@7e20c000/pinctrl-0`, cells(...pwmPins.map(pin => 100 + pin)))
  link(`${device}/of_node`, `${tree}/soc/pwm@7e20c000`)
  link('sys/class/pwm/pwmchip0/device', device)
  put('sys/class/pwm/pwmchip0/export')
  return root
}
