import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { linuxBoard } from '../../../../src/hardware/board/linux/linux-board.ts'
import { ads1115 } from '../../../../src/hardware/drivers/ads1115.ts'
import { bme280 } from '../../../../src/hardware/drivers/bme280.ts'
import { systemClock } from '../../../../src/base/system-clock.ts'
import { asNobody } from './simulator.ts'

const adapter = readdirSync('/sys/bus/i2c/devices').find(name =>
  readFileSync(`/sys/bus/i2c/devices/${name}/name`, 'utf8').includes('stub'),
)
const bus = Number(adapter.replace('i2c-', ''))
const board = linuxBoard({ gpio: 'auto' })
const context = { board, clock: systemClock(), report() {} }

const inHex = argument => (typeof argument === 'number' ? `0x${argument.toString(16)}` : argument)

/** busybox is the other party, so that our writes are never checked only by our own reads. */
const busybox = (tool, ...args) =>
  execFileSync(tool, ['-y', String(bus), ...args.map(inHex)], { encoding: 'utf8' }).trim()
const load = (address, register, bytes) => busybox('i2cset', address, register, ...bytes, 'i')
const words = (...values) => Buffer.from(Uint16Array.from(values).buffer)

test('i2c: registers are read and written', async () => {
  const chip = await board.i2c(bus, 0x48)
  load(0x48, 0x10, [1, 2, 0xfe])
  assert.deepEqual(await chip.readRegisters(0x10, 3), Buffer.of(1, 2, 0xfe))
  await chip.writeRegisters(0x20, Uint8Array.of(0xab, 0xcd))
  assert.equal(busybox('i2cget', 0x48, 0x21), '0xcd')
  await chip.close()
  await assert.rejects(chip.readRegisters(0x10, 1), { code: 'CLOSED' })
})

test("i2c: the bme280 driver reads Bosch's worked example", async () => {
  load(0x76, 0xd0, [0x60])
  load(0x76, 0x88, [
    ...words(27504, 26435, -1000, 36477, -10685, 3024, 2855, 140, -7, 15500, -14600, 6000),
    0,
    75,
  ])
  load(0x76, 0xe1, [...words(362), 0, 0x13, 0x29, 0x03, 30])
  load(0x76, 0xf7, Buffer.from('655ac07eed007530', 'hex'))
  const sensor = await bme280.open({ bus, address: 0x76 }, context)
  const { temperature, pressure, humidity } = await sensor.read()
  assert.deepEqual(
    [temperature, pressure, humidity].map(value => value.toFixed(2)),
    ['25.08', '1006.53', '55.00'],
  )
  assert.equal(busybox('i2cget', 0x76, 0xf4), '0x25')
})

test('i2c: the ads1115 driver converts an input', async () => {
  // The stub's registers are one byte wide, so the result's low byte is the configuration's high one, 0xc3.
  load(0x48, 0, [0x40])
  const sensor = await ads1115.open({ bus, address: 0x48, input: 0, fullScale: 4.096 }, context)
  assert.deepEqual(await sensor.read(), { voltage: (0x40c3 * 4.096) / 0x8000 })
})

test('i2c: each failure has its own code, and leaks no file', async () => {
  const files = readdirSync('/proc/self/fd').length
  const [absent, chip] = [await board.i2c(bus, 0x23), await board.i2c(bus, 0x48)]
  await assert.rejects(absent.readRegisters(0, 1), { code: 'I2C_NO_ANSWER', message: /0x23.*i2cdetect/ })
  await assert.rejects(chip.read(2), { code: 'I2C_UNSUPPORTED' })
  await assert.rejects(chip.write(Uint8Array.of(1)), { code: 'I2C_UNSUPPORTED' })
  await assert.rejects(board.i2c(9, 0x48), { code: 'I2C_MISSING' })
  assert.equal(readdirSync('/proc/self/fd').length, files)
  await asNobody(() =>
    assert.rejects(chip.readRegisters(0, 1), { code: 'NO_PERMISSION', message: /-aG i2c/ }),
  )
})

test('i2c: a chip that a kernel driver holds is refused each time, and works once it is free', async () => {
  const chip = await board.i2c(bus, 0x76)
  load(0x76, 0, [7])
  writeFileSync(`/sys/bus/i2c/devices/${adapter}/new_device`, 'dummy 0x76')
  await assert.rejects(chip.readRegisters(0, 1), { code: 'I2C_BUSY' })
  await assert.rejects(chip.readRegisters(0, 1), { code: 'I2C_BUSY' })
  writeFileSync(`/sys/bus/i2c/devices/${adapter}/delete_device`, '0x76')
  assert.deepEqual(await chip.readRegisters(0, 1), Buffer.of(7))
})
