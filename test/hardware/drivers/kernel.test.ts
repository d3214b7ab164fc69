import t from 'tap'
import { kernelError } from '../../../src/hardware/board/simulated-files.ts'
import { Bench, optionsFor } from './bench.ts'

const I2C = '/sys/devices/platform/soc/fe804000.i2c/i2c-1'

function plug({ board: { files } }, entry, place, contents) {
  const isHwmon = entry.startsWith('hwmon')
  const folder = `${isHwmon ? '/sys/class/hwmon' : '/sys/bus/iio/devices'}/${entry}`
  files.remove(folder)
  files.link(folder, `${I2C}/${place}/${isHwmon ? 'hwmon/' : ''}${entry}`)
  for (const [name, content] of Object.entries(contents)) {
    files.set(`${folder}/${name}`, typeof content === 'function' ? content : `${String(content)}\n`)
  }
}

const DHT = { name: 'dht11@11', in_temp_input: -10100, in_humidityrelative_input: 65200 }
const DHT_VALUES = { temperature: -10.1, humidity: 65.2 }

t.test('a DHT22 is found by its pin', async t => {
  const bench = new Bench()
  plug(bench, 'iio:device0', 'a', { ...DHT, name: '1b.dht11', in_temp_input: 20000 })
  plug(bench, 'iio:device1', 'b', DHT)
  t.strictSame(await bench.readOnce('dht22', { gpio: '17' }), DHT_VALUES)
  t.has(await bench.readOnce('dht22', { gpio: '27' }), { temperature: 20 })
  await t.rejects(bench.readOnce('dht22', { gpio: '11' }), { message: /dtoverlay=dht11,gpiopin=11/ })
})

t.test('a DHT22 that fails three tries in ten is retried two seconds apart', async t => {
  const bench = new Bench()
  const tries = []
  function measure() {
    tries.push(bench.clock.monotonic())
    if ([1, 2, 6].includes(tries.length % 10)) throw kernelError('EIO', 'checksum')
    return '-10100\n'
  }
  plug(bench, 'iio:device0', 'a', { ...DHT, name: 'dht11@0', in_temp_input: measure })
  const sensor = await bench.open('dht22', { gpio: '17' })
  for (let read = 0; read < 14; read++) t.strictSame(await bench.read(sensor), DHT_VALUES)
  t.equal(tries.length, 20)
  t.equal(Math.min(...tries.slice(1).map((at, index) => at - tries[index])), 2000)
})

t.test('a dead DHT22 gives an error, never its last value or zeros', async t => {
  const bench = new Bench()
  plug(bench, 'iio:device0', 'a', DHT)
  const sensor = await bench.open('dht22', { gpio: '17' })
  await bench.read(sensor)
  plug(bench, 'iio:device0', 'a', {
    ...DHT,
    in_temp_input: () => Promise.reject(kernelError('ETIMEDOUT', '')),
  })
  await t.rejects(bench.read(sensor), { message: /ETIMEDOUT.*GPIO17/ })
  plug(bench, 'iio:device0', 'a', { ...DHT, in_temp_input: 0, in_humidityrelative_input: 0 })
  await t.rejects(bench.read(sensor), { message: /impossible/ })
})

t.test("IIO values are scaled and given in people's units", async t => {
  const bench = new Bench()
  plug(bench, 'iio:device0', '1-0076', {
    name: 'chip',
    in_pressure_input: '100.653270000',
    in_temp_raw: 26214,
    in_temp_offset: '-16851.857142',
    in_temp_scale: '2.670328831',
    in_voltage0_raw: 1000,
    in_voltage1_raw: 1000,
    in_voltage1_scale: 0.5,
    in_voltage_scale: 2,
    in_concentration_co2_raw: 500,
    in_concentration_co2_scale: 0.0001,
    in_proximity_raw: 7,
  })
  const expected = {
    pressure: 1006.5327,
    temp: 25,
    voltage0: 2,
    in_voltage1_raw: 0.5,
    concentration_co2: 500,
    proximity: 7,
  }
  for (const [input, value] of Object.entries(expected)) {
    t.strictSame(await bench.readOnce('iio', { chip: 'chip', input }), { value }, input)
  }
  await t.rejects(bench.readOnce('iio', { chip: 'chip', input: 'light' }), { message: /It has: .*voltage0/ })
  await t.rejects(optionsFor('iio', { chip: 'chip', input: '../name' }), { message: /not an input's name/ })
})

t.test("hwmon values are given in people's units, unless they are doubtful", async t => {
  const bench = new Bench()
  const inputs = { in1_input: 11980, curr1_input: -200, power1_input: 2396000, temp1_input: '' }
  plug(bench, 'hwmon3', '1-0040', { name: 'ina219', ...inputs, temp2_input: 0, temp2_fault: 1 })
  const read = input => bench.readOnce('hwmon', { chip: 'INA219', input })
  t.strictSame(await read('in1'), { value: 11.98 })
  t.strictSame(await read('curr1_input'), { value: -0.2 })
  t.strictSame(await read('power1'), { value: 2.396 })
  await t.rejects(read('temp1'), { message: /does not hold a number/ })
  await t.rejects(read('temp2'), { message: /reports a fault/ })
})

t.test('twin chips are told apart by where they hang, whatever their numbers', async t => {
  const bench = new Bench()
  const number = (cold, warm) => {
    plug(bench, cold, '1-0048', { name: 'lm75', temp1_input: 4000 })
    plug(bench, warm, '1-0049', { name: 'lm75', temp1_input: 22000 })
  }
  const options = { chip: 'lm75', input: 'temp1' }
  const fridge = await bench.open('hwmon', { ...options, device: '1-0048' })
  number('hwmon0', 'hwmon1')
  t.strictSame(await bench.read(fridge), { value: 4 })
  number('hwmon1', 'hwmon0')
  t.strictSame(await bench.read(fridge), { value: 4 })
  await t.rejects(bench.readOnce('hwmon', options), { code: 'SENSOR_AMBIGUOUS', message: /1-0049, .*1-0048/ })
  await t.rejects(bench.readOnce('hwmon', { ...options, device: 'hwmon0' }), { code: 'SENSOR_MISSING' })
  bench.board.files.remove('/sys/class/hwmon/hwmon1')
  await t.rejects(bench.read(fridge), { code: 'SENSOR_MISSING', message: /Found: lm75 at .*1-0049/ })
})

t.test('system gives what the machine can, and an error for the rest', async t => {
  const bench = new Bench()
  const first = await (await bench.open('system', { path: t.testdir() })).read()
  for (const key of ['memory', 'disk']) t.ok(first[key] > 0 && first[key] <= 100, key)
  t.match(first.undervoltage, { code: 'READING_UNAVAILABLE' })

  plug(bench, 'hwmon1', 'firmware', { name: 'rpi_volt', in0_lcrit_alarm: 1 })
  const second = await (await bench.open('system', { path: '/no/such/folder' })).read()
  t.equal(second.undervoltage, 1)
  t.match(second.disk, { message: /\/no\/such\/folder cannot be measured/ })
})

t.test('a dip in the supply between two reads is reported, once', async t => {
  const bench = new Bench()
  const alarm = in0_lcrit_alarm => plug(bench, 'hwmon1', 'firmware', { name: 'rpi_volt', in0_lcrit_alarm })
  const sensor = await bench.open('system')
  const seen = []
  for (const dip of [0, 0, 1, 0]) {
    alarm(dip)
    await bench.clock.advance('2s')
    alarm(0)
    await bench.clock.advance('58s')
    seen.push((await sensor.read()).undervoltage)
  }
  t.strictSame(seen, [0, 0, 1, 0])
})
