import t from 'tap'
import { text } from '../../../src/base/profile/fields.ts'
import { devices, load, OPTIONS, problems, refusesEach, resolved } from './support.ts'

const relay = (id, rest) => `${id}: { driver: relay, ${rest} }`
const sensorOf = async line => (await load(devices(line))).profile.sensors[0]

t.test('devices come out typed, with their defaults', async t => {
  const { profile, drivers } = await load(
    devices(
      'soil: { driver: ads1115, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], simulate: { effects: { Gone: 2 } } }',
      relay('fan', 'gpio: 22'),
      relay('heater', 'gpio: 23, maxOn: 30m, interlock: Fan'),
    ),
  )
  const channel = {
    id: 'soil',
    device: 'soil',
    reading: 'voltage',
    names: [],
    quantity: 'moisture',
    unit: '%',
    binary: false,
    decimals: 1,
    calibrate: [
      [1.2, 100],
      [2.8, 0],
    ],
    offset: 0,
    median: 1,
    stuckAfter: 86_400_000,
    simulate: { effects: { gone: 2 } },
  }
  const options = { bus: 1, address: 0x48, input: 0, fullScale: 4.096 }
  t.strictSame(profile.sensors, [
    { id: 'soil', driver: 'ads1115', options, names: [], every: 30_000, maxAge: 90_000, channels: [channel] },
  ])
  const output = {
    driver: 'relay',
    dimmable: false,
    names: [],
    safe: false,
    byModel: 'confirm',
    manualFor: 1_800_000,
    runsForever: false,
    requires: [],
    expect: [],
  }
  t.strictSame(profile.outputs, [
    { ...output, id: 'fan', kind: 'fan', options: { gpio: 22, activeLow: false }, interlock: ['heater'] },
    {
      ...output,
      id: 'heater',
      kind: 'heater',
      options: { gpio: 23, activeLow: false },
      interlock: ['fan'],
      maxOn: 1_800_000,
    },
  ])
  t.strictSame([...drivers.keys()], ['ads1115', 'relay'])
})

t.test('a device with several readings has a channel for each that is not off', async t => {
  const air = await sensorOf(
    'air: { driver: bme280, every: 2s, channels: { Temperature: { names: warmth }, humidity: off } }',
  )
  t.strictSame(
    air.channels.map(({ id, names }) => [id, names]),
    [
      ['air.temperature', ['warmth']],
      ['air.pressure', []],
    ],
  )
  t.equal(air.maxAge, 10_000)
  t.equal((await sensorOf('pi: { driver: system }')).every, 60_000)
})

t.test('the resolved profile loads again as itself', async t => {
  const first = await resolved(
    `agent: { id: a }\nrules: { r: { when: door == on, during: 22:00-7:00, hold: fan } }\n${devices(
      'air: { driver: bme280, channels: { humidity: off } }',
      'door: { driver: gpio-input, gpio: 27 }',
      relay('fan', 'gpio: 22, minOff: 0s'),
    )}`,
  )
  t.strictSame(await resolved(JSON.stringify(first)), first)
})

t.test('what an output drives is told from its id and names', async t => {
  const kinds = {
    pump2: 'pump',
    'grow-lights': 'light',
    'cooling fan': 'fan',
    'pump valve': 'valve',
    'heating pump': 'pump',
    heating: 'heater',
    насосы: 'pump',
    'клапан полива': 'valve',
    вентилятор: 'fan',
    вентиль: 'valve',
    котёл: 'heater',
    холодильник: 'cooler',
    увлажнитель: 'humidifier',
    router: 'switch',
    fancy: 'switch',
  }
  for (const [name, kind] of Object.entries(kinds)) {
    t.equal((await resolved(devices(relay('out', `gpio: 5, names: ${name}`)))).devices.out.kind, kind, name)
  }
})

t.test('what a channel measures is told from a new unit, its id and its names', async t => {
  const quantities = {
    'unit: "%", names: влажность почвы': 'moisture',
    'unit: "%", names: влажность': 'humidity',
    'unit: "%", names: water tank': 'level',
    'unit: "%"': 'other',
    'unit: °C, names: soil': 'temperature',
    'unit: bar': 'pressure',
    'unit: mV, names: soil': 'voltage',
    'unit: pH, names: soil': 'other',
    'unit: ppm, names: CO2': 'co2',
    'unit: "%", names: soil, quantity: level': 'level',
    'names: soil': 'voltage',
  }
  for (const [keys, quantity] of Object.entries(quantities)) {
    t.equal((await sensorOf(`x: { driver: ads1115, ${keys} }`)).channels[0].quantity, quantity, keys)
  }
})

t.test('hardware has one owner', async t => {
  const meter = {
    name: 'meter',
    type: 'sensor',
    options: { port: text() },
    claims: ({ port }) => [{ type: 'serial', path: port }],
    readings: () => ({ power: { quantity: 'power', unit: 'W' } }),
  }
  const drivers = { ...OPTIONS.drivers, meter: async () => meter }
  const noConsole = 'board: { console: off }\n'
  await refusesEach(
    t,
    [
      [devices('door: { driver: gpio-input, gpio: 5 }', relay('fan', 'gpio: GPIO5')), 'PIN_TAKEN', /"door"/],
      [devices(relay('fan', 'gpio: 3'), 'air: { driver: bme280 }'), 'PIN_RESERVED', /I²C bus 1, which "air"/],
      [
        devices(relay('fan', 'gpio: 4'), 'probe: { driver: ds18b20 }'),
        'PIN_RESERVED',
        /1-Wire bus, which "probe"/,
      ],
      [devices(relay('fan', 'gpio: 14')), 'PIN_RESERVED', /serial console/],
      [devices(relay('fan', 'gpio: 0')), 'PIN_RESERVED', /EEPROM/],
      [
        noConsole + devices(relay('fan', 'gpio: 15'), 'm: { driver: meter, port: /dev/serial0 }'),
        'PIN_RESERVED',
        /serial port/,
      ],
      [
        devices('a: { driver: bme280 }', 'b: { driver: bme280, address: 0x76 }'),
        'ADDRESS_TAKEN',
        /"a" already has 0x76/,
      ],
      [
        devices('a: { driver: ads1115 }', 'b: { driver: ads1115, input: 0 }'),
        'ADDRESS_TAKEN',
        /input 0 of 0x48/,
      ],
      [
        devices('a: { driver: meter, port: /dev/ttyUSB0 }', 'b: { driver: meter, port: /dev/ttyUSB0 }'),
        'PORT_TAKEN',
        /"a"/,
      ],
      [devices('a: { driver: ds18b20 }', 'b: { driver: ds18b20 }'), 'DEVICE_TAKEN', /its own id/],
    ],
    { drivers },
  )
  const shared = devices(
    relay('one', 'gpio: 2'),
    relay('two', 'gpio: 14'),
    'a: { driver: ads1115, bus: 3 }',
    'b: { driver: ads1115, bus: 3, input: 1 }',
    'c: { driver: ds18b20, id: 28-000000000001 }',
    'd: { driver: ds18b20, id: 28-000000000002 }',
  )
  t.equal(Object.keys((await resolved(noConsole + shared)).devices).length, 6)
})

t.test('a name means one thing', async t => {
  await refusesEach(t, [
    [
      devices(relay('a', 'gpio: 5, names: Тёплый пол'), relay('b', 'gpio: 6, names: теплый  пол')),
      'NAME_TAKEN',
      /means "a"/,
    ],
    [
      devices(relay('a', 'gpio: 5, names: grow light'), relay('grow-light', 'gpio: 6')),
      'NAME_TAKEN',
      /means "grow-light"/,
    ],
    [
      devices('air: { driver: bme280, channels: { humidity: { names: x }, pressure: { names: x } } }'),
      'NAME_TAKEN',
      /"air.humidity"/,
    ],
  ])
})

t.test('limits must make sense together', async t => {
  const fridge = rest => devices(relay('fridge', `gpio: 5, safe: on, ${rest}`), relay('fan', 'gpio: 6'))
  const fan = rest =>
    devices(relay('fan', `gpio: 6, ${rest}`), relay('fridge', 'gpio: 5, safe: on'), 'pi: { driver: system }')
  await refusesEach(t, [
    [fridge('maxOn: 1h'), 'BAD_LIMIT', /Remove maxOn,/],
    [fridge('maxOnPerDay: 1h'), 'BAD_LIMIT', /Remove maxOnPerDay/],
    [fridge('interlock: fan'), 'BAD_LIMIT', /Remove interlock/],
    [fridge('minOff: 10m, maxOff: 5m'), 'BAD_LIMIT', /Raise maxOff/],
    [fan('maxOff: 1h'), 'BAD_LIMIT', /safe: on/],
    [fan('minOn: 1h, maxOn: 1m'), 'BAD_LIMIT', /Raise maxOn/],
    [fan('maxOn: 0s'), 'BAD_DURATION', /at least/],
    [fan('safe: perhaps, maxOff: 1h'), 'BAD_VALUE', /yes or no/],
    [fan('interlock: fridge'), 'BAD_INTERLOCK', /safe: on/],
    [fan('interlock: fan'), 'BAD_INTERLOCK', /itself/],
    [fan('interlock: pi'), 'BAD_INTERLOCK', /sensor/],
    [fan('interlock: frige'), 'BAD_INTERLOCK', /Did you mean "fridge"/],
  ])
  t.match((await resolved(fridge('minOff: 5m, maxOff: 5m, minOn: 1m'))).devices.fridge, {
    safe: true,
    maxOff: '5m',
  })
})

t.test('a wrong key or value is one problem, with its fix', async t => {
  const probe = rest => devices(`probe: { driver: ds18b20, ${rest} }`)
  await refusesEach(t, [
    [devices(relay('fan', 'gpoi: 5')), 'UNKNOWN_KEY', /Did you mean "gpio"/],
    [devices(relay('fan', 'pin: 5')), 'UNKNOWN_KEY', /Did you mean "gpio"/],
    [devices('fan: { drivr: relay, gpio: 5 }'), 'UNKNOWN_KEY', /Did you mean "driver"/],
    [devices('fan: { driver: rely, gpio: 5 }'), 'UNKNOWN_DRIVER', /Did you mean "relay"/],
    [devices('fan: { gpio: 5 }'), 'MISSING_KEY', /relay/],
    [devices('fan: { driver: relay }'), 'MISSING_KEY', /gpio/],
    [devices('2nd fan: { driver: system }'), 'BAD_ID', /starts with a letter/],
    [devices(relay('fan', 'gpio: 5, every: 5s')), 'MISPLACED_KEY', /for sensors/],
    [probe('maxOn: 5s'), 'MISPLACED_KEY', /for outputs/],
    [probe('channels: { temperature: { offset: 1 } }'), 'MISPLACED_KEY', /one channel/],
    [devices('air: { driver: bme280, offset: 1 }'), 'MISPLACED_KEY', /channels: \{ temperature/],
    [devices('door: { driver: gpio-input, gpio: 5, offset: 1 }'), 'MISPLACED_KEY', /on or off/],
    [devices('air: { driver: bme280, channels: { humidty: {} } }'), 'UNKNOWN_KEY', /"humidity"/],
    [probe('every: 500ms'), 'BAD_DURATION', /at least 1s/],
    [probe('every: 1m, maxAge: 1m'), 'BAD_DURATION', /longer/],
    [probe('unit: °F'), 'BAD_CALIBRATION', /32/],
    [probe('calibrate: [[1, 2], [1, 3]]'), 'BAD_CALIBRATION', /different raw/],
    [probe('calibrate: [[2,8, 0], [1, 3]]'), 'BAD_VALUE', /decimals with a point/],
    [probe('range: [5, 1]'), 'BAD_RANGE', /lowest/],
    [probe('limits: { min: 8, max: 2 }'), 'BAD_RANGE', /Swap/],
    ['agent: { id: north_1 }', 'BAD_ID', /Latin/],
    ['agent: { timezone: moskow }', 'BAD_TIMEZONE', /Europe\/Moscow/],
    ['agent: { timezone: BST }', 'BAD_TIMEZONE', /region and a city/],
  ])
})

t.test('every problem is reported at once, in the order of the file', async t => {
  const profile = `agnet: { id: a }\n${devices(
    relay('pump', 'gpio: 17, activeLow: maybe, maxOn: 60, colour: red, size: big'),
    relay('fan', 'gpio: 17'),
    'lamp: { driver: rely, minOff: soon }',
  )}`
  t.strictSame(await problems(profile), [
    'p.yaml:1 agnet UNKNOWN_KEY',
    'p.yaml:3 devices.pump.activeLow BAD_VALUE',
    'p.yaml:3 devices.pump.maxOn BAD_DURATION',
    'p.yaml:3 devices.pump.colour UNKNOWN_KEY',
    'p.yaml:3 devices.pump.size UNKNOWN_KEY',
    'p.yaml:4 devices.fan.gpio PIN_TAKEN',
    'p.yaml:5 devices.lamp.driver UNKNOWN_DRIVER',
    'p.yaml:5 devices.lamp.minOff BAD_DURATION',
  ])
})
