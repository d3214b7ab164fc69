import fc from 'fast-check'
import t from 'tap'
import { Bench, bytes } from './bench.ts'

const PORT = '/dev/serial0'
const PARTS = {
  'mh-z19': {
    options: { warmUp: '0s' },
    request: 'ff 01 86 00 00 00 00 00 79',
    frame: bytes('ff 86 02 60 47 00 00 00 d1'),
    values: { co2: 608 },
  },
  pms5003: {
    options: { warmUp: '0s' },
    frame: bytes('424d 001c 0005 0008 0009 0005 0008 0009 0384 00fa 0028 0004 0001 0000 9700 031c'),
    values: { pm1: 5, pm25: 8, pm10: 9 },
  },
  'pzem-004t': {
    request: '01 04 00 00 00 0a 70 0d',
    frame: bytes('01 04 14 0898 03e8 0000 0898 0000 0000 0000 01f4 0064 0000 63ce'),
    values: { voltage: 220, current: 1, power: 220, energy: 0, frequency: 50, 'power-factor': 1 },
  },
}

/** What a read gives, values or an error, when `stream` arrives in pieces of these sizes. */
async function readStream(bench, sensor, stream, sizes = [stream.length]) {
  const outcome = sensor.read().catch(error => error)
  await bench.clock.advance(0)
  for (let at = 0, piece = 0; at < stream.length; piece++) {
    bench.board.sendSerial(PORT, stream.subarray(at, (at += sizes[piece % sizes.length])))
  }
  await bench.clock.advance('5s')
  return outcome
}

const noise = fc.uint8Array({ maxLength: 80 })
const pieceSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 })
const SEEDED = { seed: 1, numRuns: 300 }

for (const [name, { options, request, frame, values }] of Object.entries(PARTS)) {
  t.test(name, async t => {
    const bench = new Bench()
    const sensor = await bench.open(name, options)
    const heard = []
    bench.board.attachSerial(PORT, { receive: message => heard.push(message) })
    t.strictSame(await readStream(bench, sensor, frame), values, 'reads the known frame')
    t.strictSame(heard, request ? [bytes(request)] : [], 'sends only the known request')

    bench.board.sendSerial(PORT, frame)
    const silence = await readStream(bench, sensor, bytes(''))
    t.match(silence, { code: 'SENSOR_MISSING', message: /TX/ }, 'never passes an old frame as current')

    const found = fc.asyncProperty(noise, noise, pieceSizes, async (before, after, sizes) => {
      const outcome = await readStream(bench, sensor, Buffer.concat([before, frame, after]), sizes)
      return JSON.stringify(outcome) === JSON.stringify(values)
    })
    await t.resolves(fc.assert(found, SEEDED), 'finds a frame in noise, however it is split')

    const damage = [fc.nat(frame.length - 1), fc.integer({ min: 1, max: 255 })]
    const refused = fc.asyncProperty(...damage, noise, pieceSizes, async (at, flip, after, sizes) => {
      const stream = Buffer.concat([frame, after])
      stream[at] ^= flip
      return (await readStream(bench, sensor, stream, sizes)).code === 'BAD_READING'
    })
    await t.resolves(fc.assert(refused, SEEDED), 'refuses a frame with any byte damaged')

    await sensor.close()
    await t.resolves(bench.open(name, options), 'gives the port back')
  })
}

t.test('a good frame is found right after one that broke off', async t => {
  for (const name of ['pms5003', 'mh-z19']) {
    const { options, frame, values } = PARTS[name]
    const bench = new Bench()
    const sensor = await bench.open(name, options)
    for (let kept = 1; kept < frame.length; kept++) {
      const stream = Buffer.concat([frame.subarray(0, kept), frame])
      t.strictSame(await readStream(bench, sensor, stream, [3]), values)
    }
  }
})

t.test('PMS5003 gives the figures for ambient air', async t => {
  const bench = new Bench()
  const sensor = await bench.open('pms5003', { warmUp: '0s' })
  const frame = bytes(`424d 001c 0001 0002 0003 0004 0005 0106 ${'0000'.repeat(7)} 00c1`)
  t.strictSame(await readStream(bench, sensor, frame), { pm1: 4, pm25: 5, pm10: 262 })
})

t.test('PZEM-004T pairs registers low word first', async t => {
  const bench = new Bench()
  const sensor = await bench.open('pzem-004t', { address: '2' })
  const frame = bytes('02 04 14 0898 1170 0001 5990 0002 e240 0001 01f4 0064 0000 7847')
  t.has(await readStream(bench, sensor, frame), { current: 70, power: 15_400, energy: 123.456 })
})

t.test('PZEM-004T is read at its general address', async t => {
  const bench = new Bench()
  const sensor = await bench.open('pzem-004t', { address: '0xF8' })
  const frame = bytes('f8 04 14 0898 03e8 0000 0898 0000 0000 0000 01f4 0064 0000 c2b4')
  t.strictSame(await readStream(bench, sensor, frame), PARTS['pzem-004t'].values)
})

t.test('MH-Z19 gives no value while it warms up, and is told about self-calibration once', async t => {
  const bench = new Bench()
  const settings = []
  bench.board.attachSerial(PORT, {
    receive: (message, reply) =>
      message[2] === 0x86 ? reply(PARTS['mh-z19'].frame) : settings.push(message),
  })
  const sensor = await bench.open('mh-z19', { selfCalibration: 'off' })
  t.match((await bench.read(sensor)).co2, { code: 'WARMING_UP', message: /in 3m/ })
  await bench.clock.advance('3m')
  t.strictSame(await bench.read(sensor), { co2: 608 })
  await sensor.close()
  t.strictSame(await bench.readOnce('mh-z19', { selfCalibration: 'on' }), { co2: 608 }, 'no second warm-up')
  t.strictSame(settings, [bytes('ff 01 79 00 00 00 00 00 86'), bytes('ff 01 79 a0 00 00 00 00 e6')])
})
