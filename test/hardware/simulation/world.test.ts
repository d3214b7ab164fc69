import fc from 'fast-check'
import t from 'tap'
import { builtInDrivers } from '../../../src/hardware/drivers/index.ts'
import { World } from '../../../src/hardware/simulation/world.ts'
import { QUANTITIES } from '../../../src/base/profile/profile.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { optionsFor } from '../drivers/bench.ts'

const KINDS = ['pump', 'valve', 'fan', 'heater', 'cooler', 'light', 'humidifier']
const OUTPUTS = KINDS.map(kind => ({ id: kind, kind, safe: false }))
const SOIL = { quantity: 'moisture', unit: '%' }

/** A world with one device, whose channels are named as its readings. `changes` apply to all of them. */
async function worldWith(name, changes = {}, { typed, start, timezone = 'UTC', seed } = {}) {
  const clock = new SimulatedClock(start)
  const world = new World({ clock, timezone, seed })
  const driver = await builtInDrivers[name]()
  const options = await optionsFor(name, typed)
  function configure(changes) {
    const channels = Object.entries(driver.readings(options)).map(([id, { quantity, unit, binary }]) => {
      return { id, reading: id, device: name, quantity, unit, binary, simulate: {}, ...changes }
    })
    const config = { id: name, driver: name, options, channels }
    world.configure([config], OUTPUTS, () => driver)
    return config
  }
  const reports = []
  const sensor = world.sensor(configure(changes), values => reports.push(values))
  async function after(duration = 0) {
    await clock.advance(duration)
    return sensor.read()
  }
  return { world, sensor, reports, configure, after }
}

function between(t, value, low, high) {
  t.ok(value >= low && value <= high, `${value} is from ${low} to ${high}`)
}

t.test('soil starts moist, dries over a day or two, and rises when watered', async t => {
  const { world, after } = await worldWith('ads1115', SOIL)
  between(t, (await after()).voltage, 44, 46)
  between(t, (await after('12h')).voltage, 32, 40)
  const dry = (await after('24h')).voltage
  between(t, dry, 15, 28)
  world.outputChanged('pump', 1)
  await after('20s')
  world.outputChanged('pump', 0)
  between(t, (await after('1m')).voltage - dry, 5, 10)
  world.outputChanged('valve', 1)
  between(t, (await after('1d')).voltage, 99, 100)
})

t.test('each kind of output moves what it should, and nothing else', async t => {
  const cases = [
    ['scd4x', 'fan', { co2: -1, temperature: -1, humidity: -1 }],
    ['scd4x', 'heater', { co2: 0, temperature: 1, humidity: 0 }],
    ['scd4x', 'cooler', { co2: 0, temperature: -1, humidity: 0 }],
    ['scd4x', 'humidifier', { co2: 0, temperature: 0, humidity: 1 }],
    ['pms5003', 'fan', { pm1: -1, pm25: -1, pm10: -1 }],
    ['bh1750', 'light', { illuminance: 1 }],
    ['system', 'fan', { temperature: 0, memory: 0, disk: 0, undervoltage: 0 }],
  ]
  for (const [name, output, directions] of cases) {
    const [idle, driven] = [await worldWith(name), await worldWith(name)]
    driven.world.outputChanged(output, 1)
    const [usual, moved] = [await idle.after('10m'), await driven.after('10m')]
    const signs = Object.keys(usual).map(key => [key, Math.sign(moved[key] - usual[key])])
    t.strictSame(Object.fromEntries(signs), directions, JSON.stringify([name, output]))
  }
})

t.test("day and night follow the profile's zone", async t => {
  const midnight = { start: '2027-01-04T00:00:00+09:00', timezone: 'Asia/Tokyo' }
  const light = await worldWith('bh1750', {}, midnight)
  t.strictSame(await light.after(), { illuminance: 0 })
  between(t, (await light.after('13h')).illuminance, 790, 810)
  light.world.outputChanged('light', 0.5)
  between(t, (await light.after('12h')).illuminance, 240, 260)
  const air = await worldWith('bme280', {}, midnight)
  between(t, (await air.after('3h')).temperature, 18.8, 19.2)
  between(t, (await air.after('12h')).temperature, 24.8, 25.2)
})

t.test('a fridge starts inside its limits, is held there by cycling, and warms without power', async t => {
  const hints = { typical: 22, effects: { cooler: -0.5 } }
  const { world, after } = await worldWith('ds18b20', { limits: { min: 2, max: 8 }, simulate: hints })
  const seen = []
  for (let minute = 0; minute < 24 * 60; minute++) {
    const { temperature } = await after('1m')
    seen.push(temperature)
    if (temperature > 6 || temperature < 4) world.outputChanged('cooler', temperature > 6 ? 1 : 0)
  }
  between(t, Math.min(...seen), 2, 4)
  between(t, Math.max(...seen), 6, 8)
  world.outputChanged('cooler', 0)
  between(t, (await after('6h')).temperature, 20, 24)
})

t.test('a channel with one limit starts on its good side', async t => {
  between(t, (await (await worldWith('ds18b20', { limits: { max: -18 } })).after()).temperature, -25, -18)
  between(t, (await (await worldWith('ds18b20', { limits: { min: 60 } })).after()).temperature, 60, 70)
})

t.test('hints replace the defaults, output by output', async t => {
  const simulate = { typical: 10, swing: 0, effects: { cooler: 0, pump: 0.1 } }
  const { world, after } = await worldWith('ds18b20', { simulate })
  world.outputChanged('cooler', 1)
  between(t, (await after('6h')).temperature, 9.9, 10.1)
  world.outputChanged('pump', 1)
  between(t, (await after('1d')).temperature, 15.9, 16.1)
})

t.test('a changed quantity or unit gets a fitting value', async t => {
  const read = async changes => (await (await worldWith('ads1115', changes)).after()).voltage
  between(t, await read({}), 1.6, 1.7)
  between(t, await read({ unit: '%' }), 49, 51)
  between(t, await read({ quantity: 'temperature', unit: '°F' }), 70, 73)
  between(t, await read({ quantity: 'other', unit: 'pH', range: [0, 14] }), 6.5, 7.5)
  for (const quantity of QUANTITIES) t.ok(Number.isFinite(await read({ quantity, unit: 'x' })), quantity)
})

t.test('a meter counts the power that it measures', async t => {
  const { world, after } = await worldWith('pzem-004t')
  t.equal((await after('1d')).energy.toFixed(3), '9.600')
  world.hold('power', 3000)
  t.equal((await after('2h')).energy.toFixed(3), '15.600')
})

t.test('a held value reads back exactly, and moves on from there when released', async t => {
  const { world, after, configure } = await worldWith('ads1115', SOIL)
  world.hold('voltage', 12.345)
  world.outputChanged('pump', 1)
  configure(SOIL)
  t.strictSame(await after('1h'), { voltage: 12.345 })
  world.release('voltage')
  between(t, (await after('10s')).voltage, 16, 17)
  configure({})
  between(t, (await after()).voltage, 1.6, 1.7)
})

t.test('an unplugged channel fails alone, until it is held or released', async t => {
  const { world, after } = await worldWith('sht3x')
  world.unplug('humidity')
  t.match(await after(), { temperature: Number, humidity: { code: 'SENSOR_MISSING' } })
  world.hold('humidity', 80)
  t.equal((await after()).humidity, 80)
  world.unplug('humidity')
  world.release('humidity')
  between(t, (await after()).humidity, 79, 81)
})

t.test('a contact rests at its typical value, and a change is reported at once', async t => {
  const { world, sensor, reports, after } = await worldWith('gpio-input', {}, { typed: { gpio: '27' } })
  t.strictSame(await after('1d'), { contact: 0 })
  world.hold('contact', 1)
  world.release('contact')
  sensor.close()
  world.hold('contact', 1)
  t.strictSame(reports, [{ contact: 1 }, { contact: 0 }])
  t.throws(() => world.hold('contact', 0.5), { code: 'BAD_VALUE', message: /0 or 1/ })
  t.throws(() => world.unplug('contct'), { code: 'UNKNOWN_CHANNEL', message: /Did you mean contact/ })
})

t.test('the seed alone decides the noise', async t => {
  const read = async seed => (await worldWith('bme280', {}, { seed })).after('1m')
  t.strictSame(await read(7), await read(7))
  t.notSame(await read(7), await read(8))
})

t.test('how often it is read makes no difference', async t => {
  const step = fc.tuple(fc.constantFrom(...KINDS), fc.constantFrom(0, 0.5, 1), fc.nat(3_600_000))
  const same = fc.asyncProperty(fc.array(step), async steps => {
    const [seldom, often] = [await worldWith('scd4x'), await worldWith('scd4x')]
    for (const [output, level, ms] of steps) {
      for (const { world } of [seldom, often]) world.outputChanged(output, level)
      await seldom.after(7 * ms)
      for (let read = 0; read < 7; read++) await often.after(ms)
    }
    const [a, b] = [await seldom.after(), await often.after()]
    return Object.keys(a).every(key => Math.abs(a[key] - b[key]) < 1e-6)
  })
  await t.resolves(fc.assert(same, { seed: 1 }))
})
