import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { open, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setImmediate as settle } from 'node:timers/promises'
import t from 'tap'
import { explain, optionalModule } from '../../../src/hardware/board/linux/failures.ts'
import { chipFor } from '../../../src/hardware/board/linux/gpio-chip.ts'
import { Lanes } from '../../../src/hardware/board/linux/lanes.ts'
import { linuxBoard } from '../../../src/hardware/board/linux/linux-board.ts'
import { sysfsChips } from '../../../src/hardware/board/linux/sysfs-gpio.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { scratchFolder } from '../../support/storage.ts'

const INPUT = { pull: 'none', debounceMs: 0, onChange() {} }
const SERVO = { gpio: 18, frequencyHz: 50, duty: 0.075 }
const FRESH_CHANNEL = { period: 0, duty_cycle: 0, enable: 0, polarity: 'normal' }

/** A board on empty `/dev` and `/sys` folders that a test fills. */
function machine(config = {}, platform = 'linux') {
  const root = scratchFolder()
  const host = { platform, dev: join(root, 'dev'), sys: join(root, 'sys'), clock: new SimulatedClock() }
  function put(folder, files) {
    mkdirSync(join(root, folder), { recursive: true })
    for (const [name, text] of Object.entries(files))
      writeFileSync(join(root, folder, name), `${String(text)}\n`)
  }
  function chip(folder, device, files) {
    put(folder, files)
    put(`sys/devices/${device}`, {})
    symlinkSync(join(host.sys, 'devices', device), join(root, folder, 'device'))
  }
  const read = path => readFileSync(join(root, path), 'utf8').trim()
  return {
    root,
    host,
    put,
    read,
    board: linuxBoard({ gpio: 'auto', ...config }, host),
    gpioChip: (name, label, base) => chip(`sys/class/gpio/gpiochip${base}`, name, { label, base, ngpio: 54 }),
    pwmChip: (number, device) => chip(`sys/class/pwm/pwmchip${number}`, device, { export: '' }),
    state: folder =>
      Object.fromEntries(readdirSync(join(root, folder)).map(name => [name, read(join(folder, name))])),
  }
}

t.test("the header's chip is found by its label, whatever its number and base", async t => {
  const pi4 = machine()
  pi4.gpioChip('gpiochip0', 'pinctrl-bcm2711', 512)
  pi4.gpioChip('gpiochip1', 'raspberrypi-exp-gpio', 570)
  t.match(chipFor(17, sysfsChips(pi4.host), undefined), { base: 512, path: /gpiochip0$/ })

  const pi5 = machine()
  pi5.gpioChip('gpiochip0', 'gpio-brcmstb@107d508500', 512)
  pi5.gpioChip('gpiochip4', 'pinctrl-rp1', 571)
  const chips = sysfsChips(pi5.host)
  t.match(chipFor(17, chips, undefined), { base: 571, path: /gpiochip4$/ })
  t.equal(chipFor(17, chips, 'gpio-brcmstb@107d508500').base, 512, 'a profile can choose by label')
  t.equal(chipFor(17, chips, join(pi5.host.dev, 'gpiochip0')).base, 512, 'or by path')
})

t.test('a chip that is not a header is never guessed at', async t => {
  const { board, gpioChip } = machine()
  gpioChip('gpiochip0', 'INT34BB:00', 512)
  await t.rejects(board.output(17, 1), {
    code: 'GPIO_CHIP_NOT_FOUND',
    message: /board.chip to one of "INT34BB:00"/,
  })

  const pi = machine({ chip: 'pinctrl-bcm2712' })
  pi.gpioChip('gpiochip0', 'pinctrl-rp1', 571)
  await t.rejects(pi.board.output(17, 1), {
    code: 'GPIO_CHIP_NOT_FOUND',
    message: /no GPIO chip "pinctrl-bcm2712"/,
  })
})

t.test("a pin past the chip's end does not reach the next chip", async t => {
  const { board, gpioChip } = machine()
  gpioChip('gpiochip0', 'pinctrl-bcm2835', 512)
  for (const gpio of [54, -1, 1.5]) await t.rejects(board.output(gpio, 0), { code: 'NO_SUCH_PIN' })
})

t.test('sysfs refuses a pull resistor and says what to do instead', async t => {
  const { board, gpioChip } = machine()
  gpioChip('gpiochip0', 'pinctrl-bcm2835', 512)
  const refusal = message => ({ code: 'PULL_UNSUPPORTED', message })
  await t.rejects(board.input(27, { ...INPUT, pull: 'up' }), refusal(/gpio=27=ip,pu.*3\.3 V.*pull: none/))
  await t.rejects(board.input(27, { ...INPUT, pull: 'down' }), refusal(/gpio=27=ip,pd.*ground/))
})

t.test('missing hardware says what to enable', async t => {
  const { board, root } = machine()
  await t.rejects(board.output(17, 1), { code: 'GPIO_MISSING', message: /--simulate/ })
  await t.rejects(board.input(27, INPUT), { code: 'GPIO_MISSING' })
  await t.rejects(board.i2c(1, 0x76), { code: 'I2C_MISSING', message: /dtparam=i2c_arm=on/ })
  await t.rejects(board.i2c(3, 0x76), { code: 'I2C_MISSING', message: /pins 3 and 5 are bus 1/ })
  await t.rejects(board.pwm({ ...SERVO, gpio: 12 }), { code: 'PWM_MISSING', message: /pwm,pin=12,func=4/ })
  await t.rejects(board.pwm({ ...SERVO, gpio: 17 }), { code: 'NO_SUCH_PIN', message: /12, 13, 18 or 19/ })
  const port = { path: join(root, 'serial0'), baudRate: 9600, onData() {} }
  await t.rejects(board.serial(port), { code: 'SERIAL_MISSING', message: /enable_uart=1/ })
})

t.test('a back end that the profile asks for is not swapped for the other', async t => {
  const old = machine({ gpio: 'chardev' })
  old.gpioChip('gpiochip0', 'pinctrl-bcm2835', 0)
  await t.rejects(old.board.output(17, 1), { code: 'GPIO_MISSING', message: /board.gpio is chardev/ })

  const recent = machine({ gpio: 'sysfs' })
  recent.put('dev', { gpiochip0: '' })
  await t.rejects(recent.board.output(17, 1), { code: 'GPIO_MISSING', message: /board.gpio is sysfs/ })
})

t.test('on a Mac, pins are refused and files still work', async t => {
  const { board, put, root } = machine({}, 'darwin')
  const claims = [board.output(17, 1), board.input(27, INPUT), board.pwm(SERVO), board.i2c(1, 0x76)]
  await Promise.all(claims.map(claim => t.rejects(claim, { code: 'NOT_LINUX', message: /--simulate/ })))
  put('zone', { temp: 48000 })
  t.equal(await board.files.read(join(root, 'zone/temp')), '48000\n')
  t.strictSame(await board.files.list(join(root, 'zone')), ['temp'])
  t.strictSame(await board.files.list(join(root, 'absent')), [])
  await t.rejects(board.files.read(join(root, 'absent')), { code: 'ENOENT' })
})

t.test('a missing module or permission comes with its repair', async t => {
  await t.rejects(optionalModule('i2c-bus', 'I²C', Promise.reject(new Error('No bindings file\n tried…'))), {
    code: 'MODULE_MISSING',
    message: /"i2c-bus".*\(No bindings file\).*build-essential/,
  })
  t.match(explain({ code: 'EACCES' }, { path: '/dev/serial0', group: 'dialout' }), {
    code: 'NO_PERMISSION',
    message: /\/dev\/serial0.*usermod -aG dialout/,
  })
})

t.test('each PWM pin has its channel, up to the Pi 4 and on the Pi 5', async t => {
  const boards = {
    '3f20c000.pwm': { 12: 0, 13: 1, 18: 0, 19: 1 },
    'fe20c000.pwm': { 12: 0, 13: 1, 18: 0, 19: 1 },
    '1f00098000.pwm': { 12: 0, 13: 1, 18: 2, 19: 3 },
  }
  for (const [device, channels] of Object.entries(boards)) {
    for (const [gpio, channel] of Object.entries(channels)) {
      const { board, pwmChip, put, state } = machine()
      pwmChip(0, '1f0009c000.pwm')
      pwmChip(2, device)
      const folder = `sys/class/pwm/pwmchip2/pwm${channel}`
      put(folder, FRESH_CHANNEL)
      await board.pwm({ ...SERVO, gpio: Number(gpio) })
      const running = { period: '20000000', duty_cycle: '1500000', enable: '1', polarity: 'normal' }
      t.strictSame(state(folder), running, `GPIO${gpio} on ${device}`)
    }
  }
})

t.test('PWM waits for a channel that it exported, but not for ever', async t => {
  const { board, host, pwmChip, put, read } = machine()
  pwmChip(0, 'fe20c000.pwm')
  const claiming = board.pwm({ ...SERVO, gpio: 19 })
  await host.clock.advance('1s')
  t.equal(read('sys/class/pwm/pwmchip0/export'), '1')
  put('sys/class/pwm/pwmchip0/pwm1', FRESH_CHANNEL)
  await host.clock.advance('1s')
  await claiming
  t.equal(read('sys/class/pwm/pwmchip0/pwm1/enable'), '1')

  const refused = t.rejects(board.pwm(SERVO), { code: 'HARDWARE_FAILED', message: /pwm0/ })
  await host.clock.advance('4s')
  await refused
})

t.test('PWM takes over a running channel, has one user, and keeps running after close', async t => {
  const { board, pwmChip, put, state } = machine()
  const folder = 'sys/class/pwm/pwmchip0/pwm0'
  pwmChip(0, 'fe20c000.pwm')
  put(folder, { period: 20_000_000, duty_cycle: 15_000_000, enable: 1, polarity: 'inversed' })
  const line = await board.pwm({ gpio: 18, frequencyHz: 1000, duty: 0 })
  await t.rejects(board.pwm({ ...SERVO, gpio: 12 }), { code: 'PIN_BUSY', message: /channel with GPIO18/ })
  line.write(0.25)
  await board.close()
  t.throws(() => line.write(1), { code: 'CLOSED' })
  t.strictSame(state(folder), { period: '1000000', duty_cycle: '250000', enable: '1', polarity: 'normal' })
  await t.resolves(board.pwm({ ...SERVO, gpio: 12 }), 'the channel is free again')
})

t.test('stuck reads leave a thread for the store', async t => {
  const { board, root } = machine()
  // Opening a pipe that nobody writes hangs in the kernel, as a read of a stuck bus does.
  const pipes = [0, 1, 2, 3, 4, 5].map(number => join(root, `hwmon${number}/temp1_input`))
  for (const pipe of pipes) mkdirSync(dirname(pipe))
  execFileSync('mkfifo', pipes)
  const reads = Promise.all(pipes.map(pipe => board.files.read(pipe)))
  await settle()

  const file = await open(join(root, 'name'), 'w')
  await file.write('kept')
  await file.sync()
  await file.close()
  t.equal(await board.files.read(join(root, 'name')), 'kept', 'and for finding devices by name')

  for (const pipe of pipes) await writeFile(pipe, '21000')
  t.strictSame(await reads, Array(6).fill('21000'))
})

t.test('a stuck bus holds up only itself, queues a bounded number and recovers', async t => {
  const lanes = new Lanes()
  let free
  const stuck = t.rejects(
    lanes.run('I²C bus 1', () => new Promise((_, reject) => (free = reject))),
    { message: 'timed out' },
  )
  const order = []
  const turns = Array.from({ length: 32 }, (_, turn) => turn)
  const waiting = turns.map(turn => lanes.run('I²C bus 1', async () => order.push(turn)))
  await t.rejects(lanes.run('I²C bus 1', settle), { code: 'BUS_STUCK', message: /^I²C bus 1 is stuck/ })
  t.equal(await lanes.run('I²C bus 3', async () => 'answered'), 'answered')
  t.strictSame(order, [])
  free(new Error('timed out'))
  await Promise.all([stuck, ...waiting])
  t.strictSame(order, turns)
})
