/** What needs no broker. The rest is in test/interop/mqtt.test.ts. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { readSensors } from '../../../src/commands/doctor/sensors.ts'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { SimulatedBoard } from '../../../src/hardware/board/simulated-board.ts'
import { readMessage, readOnline } from '../../../src/hardware/drivers/support/mqtt-payloads.ts'
import { runCommand } from '../../../src/modules/mqtt/commands.ts'
import { discoveryOf } from '../../../src/modules/mqtt/discovery.ts'
import { SendQueue } from '../../../src/modules/mqtt/send-queue.ts'
import { builtInProfiles } from '../../../src/base/profile/built-in.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { Rig, startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'
import { inEnglish } from '../../../src/base/messages.ts'

/** Nothing here starts the gateway, so nothing dials it. */
const BROKER = 'mqtt: { url: "mqtt://127.0.0.1:1" }'

function load(yaml) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, yaml)
  return loadAgentProfile(file, {})
}

async function discover(yaml, simulated = false) {
  const rig = new Rig(yaml)
  await rig.start()
  const { profile, control } = rig.runtime
  const described = {
    agentId: 'pi',
    agent: profile.agent,
    simulated,
    entities: control.entities.all,
  }
  const discovery = discoveryOf({ ...described, config: profile.mqtt })
  await rig.stop()
  return JSON.parse(JSON.stringify(discovery))
}

const byId = ({ components }) =>
  Object.fromEntries(Object.values(components).map(it => [it.unique_id.replace('hercules/pi/', ''), it]))

t.test('every built-in profile is a device whose classes and units Home Assistant accepts', async t => {
  const pairs = new Set<string>()
  for (const name of builtInProfiles()) {
    const yaml = `extends: ${name}\nmqtt: { url: "mqtt://127.0.0.1:1", outputs: all }`
    const [{ profile }, discovery] = [await load(yaml), await discover(yaml)]
    const entities = byId(discovery)
    t.equal(Object.keys(entities).length, Object.keys(discovery.components).length, `${name}: ids are unique`)
    for (const { id } of profile.outputs) t.equal(entities[id].command_topic, `hercules/pi/${id}/set`)
    for (const { id } of profile.sensors.flatMap(sensor => sensor.channels)) {
      const { device_class, unit_of_measurement, state_class, availability, availability_mode } = entities[id]
      pairs.add([device_class, unit_of_measurement, state_class].filter(Boolean).join(' '))
      const topics = availability.map(({ topic }) => topic)
      t.same([availability_mode, ...topics], ['all', 'hercules/pi/status', `hercules/pi/${id}/availability`])
    }
  }
  // These follow DEVICE_CLASS_UNITS and DEVICE_CLASS_STATE_CLASSES in Home Assistant's sensor/const.py.
  t.strictSame([...pairs].sort(), [
    'atmospheric_pressure hPa measurement',
    'carbon_dioxide ppm measurement',
    'current A measurement',
    'door',
    'energy kWh total_increasing',
    'frequency Hz measurement',
    'humidity % measurement',
    'illuminance lx measurement',
    'moisture % measurement',
    'pm1 µg/m³ measurement',
    'pm10 µg/m³ measurement',
    'pm25 µg/m³ measurement',
    'power W measurement',
    'power_factor measurement',
    'temperature °C measurement',
    'voltage V measurement',
  ])
})

t.test('odd units, names and outputs', async t => {
  const discovery = await discover(
    `
agent: { name: Shed }
mqtt: { url: "mqtt://127.0.0.1:1", outputs: [lamp, vent] }
devices:
  подвал: { driver: mqtt, topic: a, unit: C }
  sun: { driver: mqtt, topic: b, unit: "%", quantity: illuminance }
  lamp: { driver: pwm, gpio: 18 }
  vent: { driver: pwm, gpio: 13, kind: valve }
  pump: { driver: relay, gpio: 17 }`,
    true,
  )
  const entities = byId(discovery)
  t.equal(discovery.device.name, 'Shed (simulated)')
  t.match(Object.keys(discovery.components).join(''), /^[\w-]+$/)
  t.has(entities['подвал'], { device_class: 'temperature', unit_of_measurement: '°C' })
  t.same([entities.sun.device_class, entities.sun.unit_of_measurement], [undefined, '%'])
  t.has(entities.lamp, { platform: 'light', brightness_command_topic: 'hercules/pi/lamp/level/set' })
  t.has(entities['vent/level'], { platform: 'number', min: 0, max: 100 })
  t.same([entities.pump.platform, entities.pump.command_topic], ['binary_sensor', undefined])
})

t.test('names are in the agent’s language', async t => {
  const yaml = `agent: { name: Shed, language: ru }\n${BROKER}\ndevices: { lamp: { driver: pwm, gpio: 18 } }`
  const { device, components } = await discover(yaml, true)
  t.strictSame(
    [device.name, ...Object.values(components).map(({ name }) => name)],
    ['Shed (симуляция)', 'Свет', 'Свет уровень', 'Последний отказ'],
  )
})

t.test('payloads', async t => {
  const binary = { binary: true }
  for (const [payload, format, expected] of [
    [' -21.5\n', {}, -21.5],
    ['007', {}, 7],
    ['{"temperature":"4.5"}', { path: 'temperature' }, 4.5],
    ['{"ENERGY":{"Power":[3,40]}}', { path: 'ENERGY.Power.1' }, 40],
    ['{"SDS0X1":{"PM2.5":8}}', { path: 'SDS0X1.PM2.5' }, 8],
    ['ON', binary, 1],
    ['false', binary, 0],
    ['{"contact":true}', { path: 'contact', invert: true }, 0],
    ['2', binary, /not on or off/],
    ['true', {}, /add "binary: yes"/],
    ['{"a":null}', { path: 'a' }, /not a number/],
    ['{"a":""}', { path: 'a' }, /not a number/],
    ['{"a":1}', { path: 'constructor' }, /has no constructor: \{a\}/],
    ['{"a":1}', {}, /with path/],
    ['[5]', {}, /with path/],
    ...['nan', '0x10', '1e999', '21,5', '21 °C', '{"a":'].map(junk => [junk, {}, /not a number/]),
    ['1'.padEnd(16_385), {}, /the limit is 16384/],
  ]) {
    const heard = readMessage(
      Buffer.from(payload),
      Object.assign({ topic: 'a', binary: false, invert: false }, format),
    )
    const value = heard.reason ?? heard.value.value ?? heard.value
    if (expected instanceof RegExp) t.match(value.message, expected, payload.slice(0, 40))
    else t.equal(value, expected, payload)
  }
  const said = ['Online', 'Offline', '{"state":"offline"}', '', '{"state":{}}']
  t.strictSame(
    said.map(text => readOnline(Buffer.from(text))),
    [true, false, false, undefined, undefined],
  )
})

t.test('mistakes in the profile', async t => {
  for (const [yaml, expected] of [
    ['devices: { a: { driver: mqtt, topic: a } }', /:1:\d+: devices.a.driver: .*needs a broker.*NO_BROKER/],
    [`${BROKER}\ndevices: { a: { driver: mqtt, topic: a/+ } }`, /one exact topic/],
    ['mqtt: { url: "http://pi" }', /mqtt:\/\/ or mqtts:\/\//],
    ['mqtt: { url: "mqtt://me:hunter2@pi" }', /^(?!.*hunter2).*Credentials go in user and password/s],
    ['mqtt: { url: "mqtt://pi", password: x }', /needs a user/],
    ['mqtt: { url: "mqtt://pi", prefix: a/ }', /no \/ at either end/],
    ['mqtt: { url: "mqtt://pi", ca: /ca.pem }', /mqtts:/],
    ['mqtt: { url: "mqtts://pi", ca: ca.pem }', /full path/],
    [`mqtt: { url: "mqtts://pi", ca: ${scratchFolder()}/ca.pem }`, /There is no file/],
    ['extends: greenhouse\nmqtt: { url: "mqtt://pi", outputs: [pupm] }', /Did you mean pump/],
  ]) {
    await t.rejects(load(yaml), { message: expected }, yaml)
  }
  const { profile, resolved } = await load('mqtt: { url: "mqtt://pi", user: me, password: "мой пароль" }')
  t.same([profile.mqtt.password, resolved.mqtt.password], ['мой пароль', '***'])
})

t.test('the queue is bounded, and a chattering door silences nothing else', async t => {
  const queue = new SendQueue()
  queue.add({ topic: 'window', payload: 'ON', change: true })
  for (let n = 1; n <= 1000; n++) {
    queue.add({ topic: 'door', payload: String(n), change: true })
    queue.add({ topic: 'air', payload: String(n) })
  }
  const sent = { window: [], door: [], air: [] }
  for (; queue.next; queue.remove(queue.next)) sent[queue.next.topic].push(queue.next.payload)
  t.same([sent.window, sent.air.at(-1), sent.door.length, sent.door.at(-1)], [['ON'], '1000', 100, '1000'])
  t.ok(sent.air.length <= 2)
})

t.test('a command that is over the rate is not run, and the audit log says so', async t => {
  const broker = 'mqtt: { url: "mqtt://127.0.0.1:1", outputs: all }'
  const limit = 'access: { total: { requestsPerMinute: 1 } }'
  const rig = await startRig(t, `${broker}\n${limit}\ndevices: { pump: { driver: relay, gpio: 17 } }`)
  const { agent, profile, parts } = rig.runtime
  const [entity] = rig.runtime.control.entities.all
  const send = text =>
    runCommand(
      { entity, property: entity.properties[0] },
      { topic: 'pump/set', payload: Buffer.from(text), retained: false, delay: 0 },
      profile.mqtt,
      { agent, audit: parts.audit, meter: parts.access.meter },
    )
  t.equal(await send('OFF'), undefined)
  t.match(await send('ON'), /requests a minute/)
  t.same(rig.history('pump'), ['off'])
  const { entries } = await rig.get('/api/audit')
  t.same(
    entries.filter(({ caller }) => caller === 'mqtt').map(({ status }) => status),
    ['429', 'ok'],
  )
})

const CELLAR = `${BROKER}
devices:
  cellar: { driver: mqtt, topic: z/cellar, path: temperature, unit: °C, availability: z/cellar/availability, every: 1m }
  bare: { driver: mqtt, topic: z/bare }
  heater: { driver: relay, gpio: 17 }
rules:
  frost: { when: cellar < 3, until: cellar > 5, hold: heater }`

t.test('a channel is only as fresh as the device’s last word', async t => {
  const rig = await startRig(t, CELLAR, { wire() {} })
  const { subscriptions, sensors } = rig.runtime.control
  const send = (topic, text, more = {}) =>
    subscriptions.deliver({ topic, payload: Buffer.from(text), retained: false, delay: 0, ...more })

  send('z/cellar', '{"temperature":1}', { retained: true })
  send('z/cellar', '{"temperature":1}', { delay: 60_000 })
  await rig.advance('1m')
  t.equal(sensors.reading('cellar').status, 'stale', 'values of unknown age do not count')

  const worded = id => ({ ...sensors.reading(id), reason: inEnglish(sensors.reading(id).reason) })
  send('z/cellar', '{"temperature":-127}')
  send('z/bare', '-127')
  await rig.advance('1m')
  for (const id of ['cellar', 'bare']) t.match(worded(id), { status: 'failed', reason: /missing probe/ })
  t.same(rig.history('heater'), ['off'])

  send('z/cellar', '{"temperature":2}')
  await rig.advance('179s')
  t.has(sensors.reading('cellar'), { status: 'ok', value: 2 })
  t.ok(rig.isOn('heater'))
  await rig.advance('2s')
  t.equal(sensors.reading('cellar').status, 'stale')
  t.notOk(rig.isOn('heater'))
  t.match(
    rig.alerts().find(({ key }) => key === 'channel:cellar'),
    { message: /No reading has come for 3m/ },
  )

  send('z/cellar/availability', '{"state":"offline"}', { retained: true })
  send('z/cellar', '{"temperature":7}')
  t.match(worded('cellar'), { status: 'failed', reason: /offline/ })
  send('z/cellar/availability', '{"state":"online"}')
  t.has(sensors.reading('cellar'), { status: 'ok', value: 7 }, 'the value that it woke with')
})

t.test('the driver is simulated like any other, and doctor does not wait for a broker', async t => {
  const rig = await startRig(t, CELLAR)
  await rig.advance('1h')
  t.equal(rig.runtime.control.sensors.reading('cellar').status, 'ok')
  t.same(rig.runtime.control.subscriptions.topics, [])

  const hardware = { board: new SimulatedBoard() }
  const [finding] = await readSensors(await load(CELLAR), hardware, scratchFolder(), new SimulatedClock())
  t.match(finding, { status: 'warning' })
  t.match(JSON.stringify(finding), 'Only a running agent listens')
})

t.test("a refusal is worded in the owner's language", async t => {
  const rig = await startRig(
    t,
    'mqtt: { url: "mqtt://127.0.0.1:1" }\ndevices: { pump: { driver: relay, gpio: 17 } }',
  )
  const { agent, profile, parts } = rig.runtime
  const [entity] = rig.runtime.control.entities.all
  const send = (text, language) =>
    runCommand(
      { entity, property: entity.properties[0] },
      { topic: 'pump/set', payload: Buffer.from(text), retained: false, delay: 0 },
      profile.mqtt,
      { agent, audit: parts.audit, meter: parts.access.meter },
      language,
    )
  t.match(await send('maybe', 'en'), /^Send ON, OFF, or JSON such as \{/)
  t.match(await send('maybe', 'ru'), /^Отправьте ON, OFF или JSON вида \{/)
  t.match(await send('ON', 'ru'), /Впишите его в mqtt.outputs/)
})
