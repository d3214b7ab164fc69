import t from 'tap'
import { Bench, bytes, optionsFor } from './bench.ts'

const CALIBRATION = [27504, 26435, -1000, 36477, -10685, 3024, 2855, 140, -7, 15500, -14600, 6000]
/** H2 to H6 = 362, 0, 313, 50, 30. */
const HUMIDITY_CALIBRATION = bytes('6a01 00 13 29 03 1e')
/** Raw pressure 415148, temperature 519888 and humidity 30000. */
const SAMPLE = bytes('655ac0 7eed00 7530')

/** As the real chip, it measures only when told to, and humidity only if that was switched on first. */
function plug({ board }, { id = 0x60, measures = true } = {}) {
  const registers = Buffer.alloc(256)
  CALIBRATION.forEach((value, index) => registers.writeUInt16LE(value & 0xffff, 0x88 + 2 * index))
  registers[0xa1] = 75
  registers[0xd0] = id
  registers.set(HUMIDITY_CALIBRATION, 0xe1)
  registers.set(bytes('800000 800000 8000'), 0xf7)
  let pointer = 0
  board.attachChip(1, 0x76, {
    write([register, ...values]) {
      pointer = register
      registers.set(values, register)
      if (register === 0xf4 && measures) registers.set(SAMPLE.subarray(0, registers[0xf2] ? 8 : 6), 0xf7)
    },
    read: () => registers.subarray(pointer),
  })
  return registers
}

const shown = ({ temperature, pressure }) => [temperature.toFixed(2), pressure.toFixed(4)]

t.test("Bosch's example reads as published", async t => {
  const bench = new Bench()
  plug(bench)
  const values = await bench.readOnce('bme280')
  t.strictSame(shown(values), ['25.08', '1006.5327'])
  t.equal(values.humidity.toFixed(2), '55.00')
})

t.test('a BMP280 fails on humidity alone', async t => {
  const bench = new Bench()
  plug(bench, { id: 0x58 })
  const values = await bench.readOnce('bme280')
  t.strictSame(shown(values), ['25.08', '1006.5327'])
  t.match(values.humidity, { code: 'WRONG_CHIP', message: /is a BMP280/ })
  t.strictSame(Object.keys(await bench.readOnce('bme280', { chip: 'BMP280' })), ['temperature', 'pressure'])
})

t.test('another chip, a skipped measurement and blank calibration are faults', async t => {
  const bench = new Bench()
  const air = await bench.open('bme280')
  plug(bench, { id: 0x61 })
  await t.rejects(bench.read(air), { code: 'WRONG_CHIP', message: /id 0x61/ })
  plug(bench, { measures: false })
  await t.rejects(bench.read(air), { message: /did not finish/ })
  for (const blank of [0, 0xff]) {
    plug(bench).fill(blank, 0x88, 0xa2)
    await t.rejects(bench.read(air), { message: /blank calibration/ })
  }
})

t.test('a chip that was unplugged comes back', async t => {
  const bench = new Bench()
  const air = await bench.open('bme280')
  await t.rejects(bench.read(air), { code: 'I2C_NO_ANSWER' })
  plug(bench)
  t.equal((await bench.read(air)).humidity.toFixed(2), '55.00')
})

t.test('an address is read however it was copied', async t => {
  for (const address of ['0x77', '0X77', '77', '119']) {
    t.equal((await optionsFor('bme280', { address })).address, 0x77)
  }
  await t.rejects(optionsFor('bme280', { address: '0x48' }), { message: /Write 0x76 or 0x77/ })
})
