import t from 'tap'
import { Bench, bytes } from './bench.ts'

/** A chip that answers `reply` once `waitMs` has passed since `command`. Returns the commands it hears. */
function plug({ board, clock }, address, command, waitMs, reply) {
  const heard = []
  let readyAt = Infinity
  board.attachChip(1, address, {
    write(message) {
      heard.push(message.toString('hex'))
      if (heard.at(-1) === command) readyAt = clock.monotonic() + waitMs
    },
    read: () => bytes(clock.monotonic() >= readyAt ? reply : ''),
  })
  return heard
}

const tenths = values => Object.values(values).map(value => value.toFixed(1))

t.test('SHT3x and SHT4x read the same words by their own formulas', async t => {
  const bench = new Bench()
  plug(bench, 0x44, '2400', 16, '6666 93 8000 a2')
  t.strictSame(tenths(await bench.readOnce('sht3x')), ['25.0', '50.0'])
  plug(bench, 0x44, 'fd', 10, '6666 93 8000 a2')
  t.strictSame(tenths(await bench.readOnce('sht4x')), ['25.0', '56.5'])
})

t.test('SHT4x humidity stays between 0 and 100', async t => {
  const bench = new Bench()
  plug(bench, 0x44, 'fd', 10, 'beef 92 ffff ac')
  t.equal((await bench.readOnce('sht4x')).humidity, 100)
  plug(bench, 0x44, 'fd', 10, 'beef 92 0000 81')
  t.equal((await bench.readOnce('sht4x')).humidity, 0)
})

t.test('a bad checksum on either word is a fault', async t => {
  const bench = new Bench()
  for (const reply of ['6667 93 8000 a2', '6666 93 8000 a3', '0000 00 0000 00', '']) {
    plug(bench, 0x44, '2400', 16, reply)
    await t.rejects(bench.readOnce('sht3x'), { code: 'BAD_READING', message: /0x44 on I²C bus 1/ })
  }
})

t.test('BH1750 is powered on and given time to measure', async t => {
  const bench = new Bench()
  const heard = plug(bench, 0x23, '20', 180, '8390')
  t.equal(Math.round((await bench.readOnce('bh1750')).illuminance), 28067)
  t.strictSame(heard, ['01', '42', '65', '20'])
})

t.test(
  'a saturated BH1750 measures again for a shorter time, and never passes its limit off as a value',
  async t => {
    const bench = new Bench()
    let [lux, time] = [100_000, 0]
    bench.board.attachChip(1, 0x23, {
      write([command]) {
        if (command >> 3 === 0b01000) time = (time & 0x1f) | ((command & 7) << 5)
        if (command >> 5 === 0b011) time = (time & 0xe0) | (command & 0x1f)
      },
      read: () => Buffer.from(Uint16Array.of(Math.min(0xffff, (lux * 1.2 * time) / 69)).buffer).swap16(),
    })
    t.equal(Math.round((await bench.readOnce('bh1750')).illuminance), 100_000)
    lux = 500
    t.equal((await bench.readOnce('bh1750')).illuminance, 500)
    lux = 130_000
    await t.rejects(bench.readOnce('bh1750'), { message: /past its limit/ })
  },
)

function plugScd4x({ board, clock }) {
  const chip = { settings: [], readyAt: Infinity }
  let command = ''
  board.attachChip(1, 0x62, {
    write(message) {
      command = message.toString('hex')
      if (command === '21b1' || command === 'ec05') chip.readyAt = clock.monotonic() + 5000
      if (command !== 'e4b8' && command !== 'ec05') chip.settings.push(command)
    },
    read() {
      if (command === 'ec05') return bytes('01f4 33 6667 a2 5eb9 3c')
      return bytes(clock.monotonic() >= chip.readyAt ? 'beef 92' : '8000 a2')
    },
  })
  return chip
}

t.test('SCD4x is stopped, set up and started, and then waited for', async t => {
  const bench = new Bench()
  const chip = plugScd4x(bench)
  const values = await bench.readOnce('scd4x', { selfCalibration: 'off' })
  t.strictSame(tenths(values), ['500.0', '25.0', '37.0'])
  t.strictSame(chip.settings, ['3f86', '2416000081', '21b1'])
  t.ok(bench.clock.monotonic() >= 5500)
})

t.test('an SCD4x that lost power fails until it is opened again', async t => {
  const bench = new Bench()
  await t.rejects(bench.open('scd4x'), { code: 'I2C_NO_ANSWER' })
  const chip = plugScd4x(bench)
  const sensor = await bench.open('scd4x')
  t.strictSame(chip.settings, ['3f86', '21b1'], 'self-calibration is left alone unless asked for')
  chip.readyAt = Infinity
  await t.rejects(bench.read(sensor), { message: /stopped measuring/ })
  t.equal((await bench.readOnce('scd4x')).co2, 500)
})
