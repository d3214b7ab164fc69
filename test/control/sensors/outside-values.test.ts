/** Other devices' numbers are checked for what is possible, whose they are and what unit they state. */
import t from 'tap'
import { startRig } from '../../support/rig.ts'
import { inEnglish } from '../../../src/base/messages.ts'

/** One `mqtt` channel with these keys. Nothing starts the gateway, so nothing dials the broker. */
async function listen(t, keys, topic = 'shed') {
  const profile = keys => `
mqtt: { url: "mqtt://127.0.0.1:1" }
devices:
  it: { driver: mqtt, topic: ${topic}, ${keys} }
  heater: { driver: relay, gpio: 17 }
rules:
  frost: { when: it < 3, hold: heater }`
  const rig = await startRig(t, profile(keys), { wire() {} })
  const shown = () => {
    const reading = rig.runtime.control.sensors.reading('it')
    return reading.status === 'ok' ? reading.value : inEnglish(reading.reason)
  }
  /** Gives the channel's value, or its reason for having none. */
  const hear = message => {
    const payload = Buffer.from(JSON.stringify(message))
    rig.runtime.control.subscriptions.deliver({ topic, payload, retained: false, delay: 0 })
    return shown()
  }
  return Object.assign(rig, { shown, hear, edit: keys => rig.until(rig.reload(profile(keys))) })
}

const tasmota = (...probes) =>
  Object.fromEntries(
    probes.map(([Id, Temperature], at) => [
      probes.length > 1 ? `DS18B20-${at + 1}` : 'DS18B20',
      { Id, Temperature },
    ]),
  )

t.test('an impossible temperature is a fault, and the heater stays on through it', async t => {
  const rig = await listen(t, 'path: temperature, unit: °C')
  t.equal(rig.hear({ temperature: -1 }), -1)
  await rig.advance('1m')
  t.match(rig.hear({ temperature: 6549.5 }), 'It gave 6549.5, outside the plausible -273.15 to 2000')
  await rig.advance('1m')
  t.strictSame(rig.history('heater'), ['off', 'on'])
})

for (const [keys, key, good, bad] of [
  ['unit: °C', 'temperature', [-196, 0, 1300], [-327.68, -127, 85, 327.67, 655.35, 3276.7]],
  ['unit: F', 'temperature', [-320, 85, 2400], [-460, -196.6, 185, 6549.5]],
  ['every: 5m', 'temperature', [-80, 451], [-327.68, -127, 85, 6549.5]],
  ['unit: "%", quantity: humidity', 'value', [0, 103], [655, 255, -100]],
  ['unit: "%"', 'humidity', [0, 103], [655]],
  ['every: 5m', 'humidity', [0, 100], [655]],
  ['unit: ppm', 'co2', [400, 40_000], [0, 65_535]],
  ['unit: kPa', 'pressure', [-90, 101, 20_000], [-999]],
  ['unit: °C, range: [-10, 7000]', 'temperature', [6549.5], [-11]],
  ['unit: cm', 'depth', [-5, 6549.5], []],
] as const) {
  t.test(`${key} with ${keys}`, async t => {
    const rig = await listen(t, `path: ${key}, ${keys}`)
    for (const value of good) t.equal(rig.hear({ [key]: value }), value)
    for (const value of bad) t.match(rig.hear({ [key]: value }), `${value}, `)
  })
}

t.test('a boiler that warms up to 85 °C is believed, and a fridge that jumps there never is', async t => {
  const rig = await listen(t, 'unit: °C')
  t.strictSame([80, 85, 85, 4].map(rig.hear), [80, 85, 85, 4])
  for (const reason of [85, 85].map(rig.hear)) t.match(reason, /send for a fault/)
})

t.test('a channel follows its probe when Tasmota renumbers them, across restarts too', async t => {
  const rig = await listen(t, 'path: DS18B20-1.Temperature, unit: °C')
  t.equal(rig.hear(tasmota(['AA', -18], ['BB', 4])), -18)
  t.equal(rig.hear(tasmota(['00', 20], ['AA', -17], ['BB', 4])), -17)
  t.equal(rig.hear(tasmota(['AA', -16])), -16)
  t.equal(rig.hear({ ZbReceived: {} }), -16)
  const without = tasmota(['BB', 4], ['CC', -19])
  t.match(rig.hear(without), 'Probe AA is not in its message, which has: BB, CC.')
  await rig.advance('1s')
  await rig.restart({ how: 'power-cut' })
  t.match(rig.hear(without), 'Probe AA is not in its message')
  await rig.edit('path: DS18B20-1.Temperature, unit: °C, id: cc')
  t.equal(rig.hear(without), -19)
})

t.test("a receiver's shared topic gives only the named sender's values", async t => {
  const [mine, theirs] = [
    { model: 'Nexus-TH', id: 71, temperature_C: -18 },
    { model: 'Prologue-TH', id: 71, temperature_C: 21 },
  ]
  const rig = await listen(t, 'path: temperature_C, unit: °C')
  t.match(rig.hear(theirs), 'If "Prologue-TH/71" is yours, write it as "id"')
  await rig.edit('path: temperature_C, unit: °C, id: Nexus-TH/71')
  t.match(rig.hear(theirs), 'Nothing has come from Nexus-TH/71')
  t.strictSame([mine, theirs, { ...mine, id: 72, temperature_C: 5 }].map(rig.hear), [-18, -18, -18])
  const own = await listen(t, 'path: temperature_C, unit: °C', 'rtl_433/Nexus-TH/71')
  t.equal(own.hear(mine), -18)
})

t.test('a value stands through messages about other things, until maxAge', async t => {
  const rig = await listen(t, 'path: "params.temperature:0.tC", unit: °C, every: 1m')
  const other = { params: { 'switch:0': { output: true } } }
  t.match(rig.hear(other), /Check the path/)
  t.equal(rig.hear({ params: { 'temperature:0': { id: 0, tC: 2 } } }), 2)
  await rig.advance('170s')
  t.equal(rig.hear(other), 2)
  const { gaps } = await rig.get('/api/history/it')
  t.strictSame(
    gaps.filter(({ to }) => to === null),
    [],
  )
  await rig.advance('11s')
  t.match(rig.hear(other), /No reading has come for 3m/)
})

const fahrenheit = { SI7021: { Temperature: 35.6, Humidity: 50 }, TempUnit: 'F' }
const celsius = { SI7021: { Temperature: 5 }, TempUnit: 'C' }
for (const [keys, message, expected] of [
  ['path: SI7021.Temperature, unit: °C', fahrenheit, 2],
  ['path: SI7021.Temperature, unit: °F', fahrenheit, 35.6],
  ['path: SI7021.Temperature, unit: °F', celsius, 41],
  ['path: SI7021.Temperature, unit: °F, calibrate: [[0, 32], [100, 212]]', celsius, 41],
  ['path: SI7021.Temperature, unit: °C, calibrate: [[0, 1], [100, 101]]', fahrenheit, 3],
  ['path: SI7021.Temperature', celsius, 5],
  ['path: SI7021.Temperature', fahrenheit, /It sends °F, and the channel is in no unit/],
  ['path: SI7021.Temperature, unit: W', celsius, /It sends °C, and the channel is in W/],
  ['path: SI7021.Humidity, unit: "%"', fahrenheit, 50],
  ['path: temperature_F, unit: °C', { temperature_F: 32 }, 0],
  ['path: B.Pressure, unit: hPa', { B: { Pressure: 750 }, PressureUnit: 'mmHg' }, 999.918],
] as const) {
  t.test(`${JSON.stringify(message)} with ${keys}`, async t => {
    const shown = (await listen(t, keys)).hear(message)
    if (expected instanceof RegExp) t.match(shown, expected)
    else t.equal(shown, expected)
  })
}
