import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { MINUTE } from '../../../src/base/duration.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'

const W1 = '/sys/bus/w1/devices'
const PROBE = `${W1}/28-0316a2797cff`
const HEATING = `
  heater: { driver: relay, gpio: 23 }
rules:
  heat: { when: temp < 3, hold: heater }
  alarm: { when: temp > 8, then: [{ alert: Too warm }] }`

const bytes = text => `${text} : crc=${text.slice(-2)} YES\n${text} t=0\n`
function scratchpad(celsius) {
  const raw = Buffer.alloc(2)
  raw.writeInt16LE(Math.round(celsius * 16))
  return bytes(`${raw.toString('hex').replace(/../, '$& ')} 4b 46 7f ff 0c 10 aa`)
}

/** The real DS18B20 driver, read each minute, on a kernel file that `rig.answer` scripts. */
async function probeRig(t, first, { keys = '', rest = HEATING, ...options } = {}) {
  const plug = (board, answer) => {
    board.files.set(`${W1}/w1_bus_master1/name`, '')
    board.files.set(`${PROBE}/w1_slave`, typeof answer === 'number' ? scratchpad(answer) : answer)
  }
  const profile = `devices:\n  temp: { driver: ds18b20, every: 1m, ${keys} }${rest}`
  const rig = await startRig(t, profile, { wire: board => plug(board, first), ...options })
  return Object.assign(rig, {
    answer: answer => plug(rig.board, answer),
    temp: async () => (await rig.get('/api/devices')).channels.temp,
    events: () => rig.told.map(({ event, key }) => [event, key].join(' ')),
    /** Gives each answer for a minute, and resolves to what the channel then showed. */
    async play(...answers) {
      const shown = []
      for (const answer of answers) {
        plug(rig.board, answer)
        await rig.advance('1m')
        shown.push((await this.temp()).value)
      }
      return shown
    },
  })
}

t.test("a probe's power-on 85 °C is a fault, in no alarm and no maximum", async t => {
  const rig = await probeRig(t, 4)
  await rig.play(bytes('50 05 4b 46 7f ff 0c 10 1c'), 4.125)
  const { samples } = await rig.get('/api/history/temp')
  t.strictSame(
    samples.map(({ value }) => value),
    [4, null, 4.125, 4.125],
  )
  const { buckets } = await rig.get('/api/history/temp/chart')
  t.equal(Math.max(...buckets.map(({ max }) => max)), 4.125)
  t.strictSame(rig.told, [])
})

t.test("a broken wire's zeros are a fault and start no heating, but a real 0 °C does", async t => {
  const rig = await probeRig(t, 5)
  t.strictSame(await rig.play(bytes('00 00 00 00 00 00 00 00 00')), [null])
  t.strictSame(rig.history('heater'), ['off'])
  t.strictSame(await rig.play(0), [0])
  t.ok(rig.isOn('heater'))
})

t.test('-127 from any temperature source is a missing probe, and starts no heating', async t => {
  const rig = await ownDriverRig(t, 'async () => ({ read: async () => ({ temp: -127 }) })')
  await rig.advance('10m')
  t.match((await rig.get('/api/devices')).channels.temp, {
    status: 'failed',
    value: null,
    reason: /missing probe/,
  })
  t.strictSame(rig.history('heater'), ['off'])
})

t.test(
  'an unplugged probe is one alert and one gap, stops the heating, and comes back by itself',
  async t => {
    const rig = await probeRig(t, 2)
    rig.board.files.remove(PROBE)
    await rig.advance('30m')
    t.match(await rig.temp(), { status: 'failed', value: null, lastValue: 2, ageMs: 30 * MINUTE })
    t.strictSame(rig.history('heater'), ['off', 'on', 'off'])
    t.strictSame(await rig.play(5), [5])
    const { samples, gaps } = await rig.get('/api/history/temp')
    t.strictSame(
      samples.flatMap(({ value }) => value ?? []),
      [2, 5],
      'no value is repeated',
    )
    t.match(gaps, [{ cause: 'probe-failed', detail: /No DS18B20 probe is on the 1-Wire bus/ }])
    t.equal(Date.parse(gaps[0].to) - Date.parse(gaps[0].from), 30 * MINUTE)
    t.strictSame(rig.events(), ['raised channel:temp', 'resolved channel:temp'])
  },
)

t.test('an answer about a dead sensor gives the age of its last value', async t => {
  const rig = await probeRig(t, 5)
  rig.answer('garbled')
  await rig.advance('10m')
  t.match(await rig.say('what is the temperature?'), /stale: 5 °C, 10 min ago/)
})

t.test('three bad reads in ten get spaced retries and a count, and no alert', async t => {
  const times = []
  const rig = await probeRig(t, 5)
  rig.answer(() => ([2, 3, 7].includes(times.push(rig.clock.monotonic()) % 10) ? 'garbled' : scratchpad(5)))
  await rig.advance('70m')
  t.equal(Math.min(...times.slice(1).map((time, index) => time - times[index])), 5000)
  t.has(await rig.temp(), { status: 'ok', failures: 30 })
  t.strictSame(rig.told, [])
})

t.test(
  'calibration follows its points and goes on past the ends, and the range applies after it',
  async t => {
    const keys = 'calibrate: [[0, 0], [10, 20], [20, 25]], offset: 1, range: [-5, 40]'
    const rig = await probeRig(t, 5, { keys, rest: '' })
    t.strictSame(await rig.play(5, 15, 30, -2, -4, 60), [11, 23.5, 31, -3, null, null])
    t.match((await rig.temp()).reason, 'It gave 46, outside the plausible -5 to 40')
  },
)

t.test('a median hides a spike from rules, and forgets what came before an outage', async t => {
  const rig = await probeRig(t, 5, { keys: 'median: 3' })
  t.strictSame(await rig.play(5, 70, 5, -20, 6), [5, 5, 5, 5, 5])
  t.strictSame([rig.told, rig.history('heater')], [[], ['off']])
  t.equal((await rig.play('', '', '', '', 7)).at(-1), 7)
})

t.test('a read that never returns holds up neither the guard nor a question', async t => {
  const rig = await probeRig(t, 5)
  rig.answer(() => new Promise(() => {}))
  await rig.put('heater', { on: true, for: '65s' })
  await rig.advance('65s')
  t.strictSame(rig.history('heater'), ['off', 'on', 'off'])
  await rig.advance('3m')
  const asked = rig.clock.monotonic()
  t.match(await rig.until(rig.say('what is the temperature?'), 100), /ago/)
  t.ok(rig.clock.monotonic() - asked < 5000)
  t.match(await rig.temp(), { status: 'failed', reason: /did not answer/ })
  t.equal((await rig.play(6, 6)).at(-1), 6)
})

t.test('samples from a clock three hours behind stay in order, and are marked, then corrected', async t => {
  const rig = await probeRig(t, 5)
  await rig.advance('2m')
  const behind = () => rig.clock.setWall(rig.clock.now() - 180 * MINUTE, { synchronised: false })
  await rig.restart({ how: 'power-cut', down: '20m', whileDown: behind })
  await rig.advance('9m')
  const marked = (await rig.get('/api/history/temp')).samples.filter(sample => !sample.clockSynced)
  t.equal(marked.length, 10)
  rig.clock.setWall(rig.clock.now() + 180 * MINUTE, { synchronised: true })
  await rig.advance('5s')
  const { samples, gaps } = await rig.get('/api/history/temp')
  const times = samples.map(({ at }) => at)
  t.strictSame(
    times,
    times.toSorted((a, b) => a.localeCompare(b)),
  )
  t.has(samples.at(-1), { at: '2027-01-04T09:31:00.000Z', clockSynced: true, clockCorrected: true })
  t.has(gaps, [{ cause: 'power-lost', to: '2027-01-04T09:22:00.000Z' }])
})

t.test("a dead sensor's alert outlasts edits and restarts, and goes with the sensor", async t => {
  const rig = await probeRig(t, 'garbled', { rest: '' })
  await rig.advance('5m')
  await rig.until(rig.reload('devices: { temp: { driver: ds18b20, every: 30s } }'))
  await rig.restart({ how: 'kill' })
  await rig.advance('5m')
  t.strictSame(rig.events(), ['raised channel:temp'])
  await rig.restart({ whileDown: () => rig.write('empty') })
  t.strictSame(rig.alerts(), [])
})

/** A user's own driver, with no range, whose `open` is this source text. */
function ownDriverRig(t, open, readings = 'temp: shape') {
  const file = join(scratchFolder(), 'driver.mjs')
  writeFileSync(
    file,
    `const shape = { quantity: 'temperature', unit: '°C' }
     let opened = 0
     export default { name: 'own', type: 'sensor', options: {}, readings: () => ({ ${readings} }), open: ${open} }`,
  )
  const rest = readings.includes(',') ? '' : HEATING
  return startRig(t, `drivers: [${file}]\ndevices:\n  temp: { driver: own, every: 1m }${rest}`, { wire() {} })
}

t.test('one dead channel of several keeps its alert across a restart', async t => {
  const open = "async () => ({ read: async () => ({ temp: 5, spare: new Error('Dead.') }) })"
  const rig = await ownDriverRig(t, open, 'temp: shape, spare: shape')
  await rig.advance('5m')
  await rig.restart()
  await rig.advance('5m')
  t.strictSame(
    rig.told.map(({ event, message }) => [event, message]),
    [['raised', 'temp.spare gives no reading. Dead.']],
  )
})

for (const result of ['undefined', "({ temp: '2' })", '({ temp: NaN })', '({ temp: null })']) {
  t.test(`a driver that returns ${result} has failed a read, and nothing more`, async t => {
    const rig = await ownDriverRig(t, `async () => ({ read: async () => ${result} })`)
    t.has((await rig.get('/api/devices')).channels.temp, { status: 'failed', value: null })
    t.strictSame(rig.history('heater'), ['off'])
  })
}

t.test('a sensor that is still warming up when it is opened is opened again', async t => {
  const open = `async () => {
    if (opened++ === 0) throw Object.assign(new Error('Warming up.'), { code: 'WARMING_UP' })
    return { read: async () => ({ temp: 5 }) }
  }`
  const rig = await ownDriverRig(t, open)
  await rig.advance('1m')
  t.has((await rig.get('/api/devices')).channels.temp, { value: 5, failures: 0 })
})

t.test('the tries that a DHT22 needed are counted, though the read succeeds', async t => {
  const folder = '/sys/bus/iio/devices/iio:device0'
  const answers = ['', '', '21000']
  const wire = ({ files }) => {
    files.set(`${folder}/name`, 'dht11@4')
    files.set(`${folder}/in_temp_input`, () => answers.shift())
    files.set(`${folder}/in_humidityrelative_input`, '50000')
  }
  const rig = await startRig(t, 'devices: { air: { driver: dht22, gpio: 4, every: 1m } }', { wire })
  await rig.advance('10s')
  t.has((await rig.get('/api/devices')).channels['air.temperature'], { value: 21, failures: 2 })
})
