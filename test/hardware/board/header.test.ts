import { rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { linuxBoard } from '../../../src/hardware/board/linux/linux-board.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { doctor } from '../../commands/doctor/examine.ts'
import { PIS, plant, switchedOff } from './pi-trees.ts'

const SENSORS = 'devices: { light: { driver: bh1750 }, dust: { driver: pms5003 } }'

function boardOf(root) {
  const host = { platform: 'linux', dev: join(root, 'dev'), sys: join(root, 'sys') }
  return linuxBoard({ gpio: 'auto' }, { ...host, clock: new SimulatedClock() })
}

/** Doctor's lines on the buses, with paths as they are on the Pi. */
async function buses(pi, profile = SENSORS) {
  const root = plant(pi)
  const text = profile.replace(/\/dev\/tty/, `${root}$&`)
  return (await doctor(text, { root })).buses.replaceAll(root, '').split('\n')
}

for (const [name, pi] of Object.entries(PIS)) {
  t.test(name, async t => {
    const off = [/^failed: I²C is not enabled.*i2c_arm=on/, /^failed: .*serial port is not enabled.*uart0=on/]
    t.match(await buses(switchedOff(pi)), off, 'another bus or port never passes for the header')
    if (!pi.port) return
    t.strictSame(await buses(pi), [
      `ok: I²C bus 1 can be used, as /dev/i2c-${pi.bus}.`,
      `ok: /dev/serial0 can be used, as /dev/${pi.port}.`,
    ])
    const root = plant(pi)
    const board = boardOf(root)
    rmSync(join(root, `dev/i2c-${pi.bus}`))
    await t.rejects(board.i2c(1, 0x23), { code: 'I2C_MISSING' }, 'the agent takes no other bus')
    // A plain file is no port, so the error tells which one the agent opened.
    await t.rejects(board.serial({ path: '/dev/serial0', baudRate: 9600, onData() {} }), {
      message: new RegExp(`/dev/(${pi.port}${pi.serial0 === pi.port ? '|serial0' : ''}) failed`),
    })
  })
}

t.test('a number or a name that the owner wrote is kept, and doctor says where it leads', async t => {
  const light = bus => `devices: { light: { driver: bh1750, bus: ${bus} } }`
  const dust = port => `devices: { dust: { driver: pms5003, port: /dev/${port} } }`
  const [debian, five] = [PIS['Pi 4, Debian'], PIS['Pi 5, Raspberry Pi OS']]
  t.match(await buses(debian, light(3)), [/^ok: I²C bus 3 can be used/])
  t.match(await buses(debian, light(0)), [/^warning: I²C bus 0 is an HDMI socket/])
  t.match(await buses(debian, dust('ttyS1')), [/^ok/])
  t.match(await buses(debian, dust('ttyS0')), [/^failed: \/dev\/ttyS0 does not lead to the header/])
  t.match(await buses(five, dust('ttyAMA0')), [/^ok/])
  t.match(await buses(five, dust('ttyAMA10')), [/^ok/])
})

t.test("overlays that replace the header's bus and port are followed", async t => {
  const pi = {
    i2c: { 1: '1.i2c', 20: 'soc/fef04500.i2c' },
    tty: { ttyS0: 'soc/fe215040.serial', ttyAMA0: 'soc/fe201000.serial' },
    serial0: 'ttyAMA0',
  }
  t.match(await buses(pi), [/^ok: .*i2c-1/, /^ok: .*ttyAMA0/])
})

t.test('a port with a console on it fails', async t => {
  const [, port] = await buses({ ...PIS['Pi 4, Raspberry Pi OS'], consoles: 'ttyS0 tty1' })
  t.match(port, /^failed: The serial console is on \/dev\/serial0/)
  t.match(await buses({ ...PIS['Pi 5, Raspberry Pi OS'], consoles: 'ttyAMA10 tty1' }), [/^ok/, /^ok/])
})

t.test('PWM that leads to the audio jack, or to another pin, is refused', async t => {
  const lamp = 'devices: { lamp: { driver: pwm, gpio: 18 } }'
  const pi = pwmPins => ({ ...PIS['Pi 3, Debian'], pwmPins })
  t.match(await buses(pi([18]), lamp), [/^ok/])
  for (const pins of [[40, 41], [12]]) {
    const message = new RegExp(`connected to GPIO${pins.join(' and GPIO')}, .*dtoverlay=pwm,pin=18`)
    t.match(await buses(pi(pins), lamp), [message])
    await t.rejects(boardOf(plant(pi(pins))).pwm({ gpio: 18, frequencyHz: 1000, duty: 0 }), { message })
  }
})
